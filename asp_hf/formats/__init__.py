"""Files and datasets to documents, and back."""

from .atomic import atomic_write
from .dataset import load_dataset
from .reading import READ_FORMATS, read_documents
from .writing import WRITE_FORMATS, write_documents

__all__ = ["READ_FORMATS", "WRITE_FORMATS", "atomic_write", "load_dataset", "read_documents", "write_documents"]
