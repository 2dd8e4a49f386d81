"""Tensors to tensors: the model and its decoding. Ships with every exported model."""
