"""What is built on predictions."""
