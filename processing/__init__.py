"""Text and structures to tensors and back. Ships with every exported model."""
