"""What a caller may hand to a view."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..processing.document import DataError, Document

Showable = Document | Mapping[str, Any]


def as_documents(given: Showable | Iterable[Showable]) -> Iterator[Document]:
    """One or several, each a document or a mapping such as a pipeline's result with its text."""
    items = [given] if isinstance(given, Document | Mapping | str) else given
    for number, item in enumerate(items, start=1):
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Mapping) and "text" in item:
            yield Document.from_dict(item, source=f"item {number}")
        else:
            raise DataError(
                f"item {number}: a view needs a Document, or a result with its text, "
                'as in {"text": text, "entities": ner(text)} or {"text": text, **ere(text)}'
            )
