"""Precision, recall and F1 for entities, relations and coreference."""

from pathlib import Path

from .intervals import bootstrap
from .scoring import score

EVALUATE_MODULE = str(Path(__file__).with_name("asp_metric.py"))
"""What `evaluate.load` takes to give the same scores as an `evaluate` module, without a network."""

__all__ = ["EVALUATE_MODULE", "bootstrap", "score"]
