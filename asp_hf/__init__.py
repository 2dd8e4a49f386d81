"""Autoregressive Structured Prediction: entities, relations and coreference with one T5-based model.

Importing the package registers its classes with transformers' Auto classes, and the pipelines `asp-extract`,
`asp-ner`, `asp-ere` and `asp-coref`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .checkpoints.import_hook import register_when_needed as _register_when_needed
from .processing.document import Argument, DataError, Document, Event, Relation, Span

if TYPE_CHECKING:
    from .checkpoints.loading import load, pipeline
    from .checkpoints.model import ASPForStructuredPrediction
    from .checkpoints.switching import load_adapters
    from .graph.building import build_graph
    from .graph.files import write_graph
    from .graph.keeping import find_nodes, read_graph, remove_documents
    from .integrations.batch_predictor import BatchPredictor
    from .integrations.pronouns import resolve_pronouns
    from .integrations.result_features import features
    from .modeling.configuration_asp import ASPConfig
    from .processing.prediction import predict
    from .processing.processing_asp import ASPProcessor
    from .training.draft import fit_draft_head
    from .training.preparation import prepare_model
    from .training.run import train
    from .training.trainer import ASPTrainer
else:
    # Each is imported on first use: reading a file needs no torch, and predicting neither the Trainer nor PEFT.
    _MODULES = {
        "build_graph": "graph.building",
        "write_graph": "graph.files",
        "read_graph": "graph.keeping",
        "find_nodes": "graph.keeping",
        "remove_documents": "graph.keeping",
        "BatchPredictor": "integrations.batch_predictor",
        "resolve_pronouns": "integrations.pronouns",
        "features": "integrations.result_features",
        "load": "checkpoints.loading",
        "pipeline": "checkpoints.loading",
        "ASPForStructuredPrediction": "checkpoints.model",
        "load_adapters": "checkpoints.switching",
        "ASPConfig": "modeling.configuration_asp",
        "predict": "processing.prediction",
        "ASPProcessor": "processing.processing_asp",
        "fit_draft_head": "training.draft",
        "prepare_model": "training.preparation",
        "train": "training.run",
        "ASPTrainer": "training.trainer",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)


__all__ = [
    "ASPConfig",
    "ASPForStructuredPrediction",
    "ASPProcessor",
    "ASPTrainer",
    "Argument",
    "BatchPredictor",
    "DataError",
    "Document",
    "Event",
    "Relation",
    "Span",
    "build_graph",
    "features",
    "find_nodes",
    "fit_draft_head",
    "load",
    "load_adapters",
    "pipeline",
    "predict",
    "prepare_model",
    "read_graph",
    "remove_documents",
    "resolve_pronouns",
    "train",
    "write_graph",
]

_register_when_needed()
