"""The project's own JSON Lines: `Document.to_dict()`, one document a line."""

from ..processing.document import Document
from .records import Record


def parse(record: Record) -> Document:
    return Document.from_dict(record.fields, record.source)
