"""Share models: export, import, several adapters at once, and prediction over several ranks."""
