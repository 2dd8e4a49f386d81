"""Precision, recall and F1 for entities, relations and coreference."""

from .scoring import score

__all__ = ["score"]
