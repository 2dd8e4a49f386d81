"""Plain text, and the two formats of this project."""
