"""What users pass to a processor or a pipeline -> a `Document`, and the spans that they fixed."""

from collections.abc import Mapping
from typing import Any

from .document import DataError, Document, Span

Input = str | Mapping[str, Any] | Document


def is_one_input(value: object) -> bool:
    return isinstance(value, str | Mapping) or _is_document(value)


def read_input(value: Any, layer: str) -> tuple[Document, list[Span] | None]:
    """The document without its labels, and the spans under the key `layer` if the input is a dict that has it."""
    if isinstance(value, str):
        return Document(value), None
    if _is_document(value):
        return value.unlabelled(), None
    if not isinstance(value, Mapping):
        raise DataError(f'an input is a string or a dict, such as {{"words": [...]}}, not {type(value).__name__}')
    record = {**value, "entities": value.get(layer), "relations": None, "clusters": None}
    if "text" not in value and "words" in value:
        words = value["words"]
        if isinstance(words, str) or not all(isinstance(word, str) for word in words):
            raise DataError('"words" must be a list of strings')
        record |= Document.from_words([words]).to_dict() | {"sentences": None}
    document = Document.from_dict(record)
    return document.unlabelled(), None if value.get(layer) is None else document.entities


def own_labels(value: Any) -> dict[str, Any]:
    """The `labels` and `relations` that an input names for itself."""
    if not isinstance(value, Mapping):
        return {}
    own = {key: value[key] for key in ("labels", "relations") if value.get(key) is not None}
    # A row of labelled data has the key `relations` too, with links in it or nothing.
    relations = own.get("relations")
    is_data = isinstance(relations, list) and all(isinstance(link, Mapping) for link in relations)
    if is_data and (relations or "labels" not in own):
        del own["relations"]
    return own


def _is_document(value: object) -> bool:
    # Not `isinstance`: code loaded from a model's repository has its own copy of the class.
    return type(value).__name__ == Document.__name__
