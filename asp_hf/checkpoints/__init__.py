"""Stored models: the catalogue of those that are bundled, and uploading."""
