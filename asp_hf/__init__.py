"""Autoregressive Structured Prediction: entities, relations and coreference with one T5-based model.

Importing the package registers its classes with transformers' Auto classes, and the pipelines `asp-extract`,
`asp-ner`, `asp-ere` and `asp-coref`.
"""

import sys
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

from .processing.document import DataError, Document, Relation, Span

# Each is imported on first use: predicting needs neither the Trainer nor PEFT.
_MODULES = {
    "ASPConfig": "modeling.configuration_asp",
    "ASPForStructuredPrediction": "modeling.modeling_asp",
    "ASPProcessor": "processing.processing_asp",
    "ASPTrainer": "training.trainer",
    "build_graph": "applications.graph.building",
    "features": "applications.result_features",
    "fit_draft_head": "training.draft",
    "load": "loading",
    "load_adapters": "hub.switching",
    "pipeline": "loading",
    "predict": "processing.prediction",
    "prepare_model": "training.preparation",
    "resolve_pronouns": "applications.pronouns",
    "train": "training.run",
    "write_graph": "applications.graph.files",
}
__all__ = ["DataError", "Document", "Relation", "Span", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def _is_command() -> bool:
    return Path(sys.argv[0]).stem == "asp-hf" or ("-m", __name__) in pairwise(sys.orig_argv)


# Registering imports torch, which takes seconds; the command does so only when it needs a model.
if not _is_command():
    import_module(".loading", __name__)
