"""Stored models: the bundled ones, loading, saving, adapters, export, cards, the Hub, and the authors' files."""
