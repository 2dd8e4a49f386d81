"""The project's own JSON Lines: `Document.to_dict()`, one document a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields

from ..processing.document import Document
from .records import Record, to_json

_KEYS = {field.name for field in fields(Document)}


def parse(record: Record) -> Iterator[Document]:
    # A list under an unknown name may well be labels.
    unknown = (key for key in record.fields if key not in _KEYS and record.first_item(key) is not None)
    record.warnings.update(f"lists under the unknown key {key!r} skipped" for key in unknown)
    yield Document.from_dict(record.fields)


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    for document in documents:
        yield to_json(document.to_dict()) + "\n"
