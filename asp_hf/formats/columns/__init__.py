"""Formats with one word a line."""
