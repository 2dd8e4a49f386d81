"""Files and datasets to documents, and back."""

from .atomic import atomic_write
from .dataset import load_dataset
from .reading import READ_FORMATS, read_documents
from .tables.findings import formula_safe
from .writing import WRITE_FORMATS, write_documents

__all__ = [
    "READ_FORMATS",
    "WRITE_FORMATS",
    "atomic_write",
    "formula_safe",
    "load_dataset",
    "read_documents",
    "write_documents",
]
