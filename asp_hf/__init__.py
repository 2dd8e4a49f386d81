"""Autoregressive Structured Prediction: entities, relations and coreference with one T5-based model."""
