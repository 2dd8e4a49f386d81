"""What users pass to a processor or a pipeline -> a `Document`, and the spans that they fixed."""

from collections.abc import Iterator, Mapping
from typing import Any

from .document import DataError, Document, Span
from .rows import as_record, as_text, is_missing, is_row, is_table, rows_of

Input = str | Mapping[str, Any] | Document
_NO_INPUT = 'an input is a string or a dict, such as {"words": [...]}, not'


def is_one_input(value: object) -> bool:
    return isinstance(value, str | Mapping) or _is_document(value) or is_missing(value) or is_row(value)


def each_input(inputs: Any) -> Iterator[Input]:
    """One input, or each of a list, a dataset, a column or a table. A missing value is an empty text."""
    values = [inputs] if is_one_input(inputs) else rows_of(inputs) if is_table(inputs) else inputs
    if not hasattr(values, "__iter__") and not hasattr(values, "__getitem__"):
        raise DataError(f"{_NO_INPUT} {type(inputs).__name__}")
    # In a dataset, a column `labels` holds the classes of another task.
    unwanted = ("labels",) if hasattr(inputs, "column_names") else ()
    for number, value in enumerate(values):
        if not is_one_input(value):
            raise DataError(f"input {number}: {_NO_INPUT} {type(value).__name__}")
        if isinstance(value, Mapping):
            yield as_record({key: cell for key, cell in value.items() if key not in unwanted})
        elif is_row(value):
            yield as_record(as_text(value))
        else:
            yield "" if is_missing(value) else value


def read_input(value: Any, layer: str) -> tuple[Document, list[Span] | None]:
    """The document without its labels, and the spans under the key `layer` if the input is a dict that has it."""
    if isinstance(value, str):
        return Document(value), None
    if _is_document(value):
        return value.unlabelled(), None
    if not isinstance(value, Mapping):
        raise DataError(f"{_NO_INPUT} {type(value).__name__}")
    record = {**value, "entities": value.get(layer), "relations": None, "clusters": None, "events": None}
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


def names_labels(value: Any) -> bool:
    """Whether the input asks for labels by name. Numbers under that key, and the tags of its words, ask for none."""
    labels = own_labels(value).get("labels")
    is_names = isinstance(labels, list | tuple | Mapping) and any(isinstance(label, str) for label in labels)
    return is_names and "words" not in value and "tokens" not in value


def _is_document(value: object) -> bool:
    # Not `isinstance`: code loaded from a model's repository has its own copy of the class.
    return type(value).__name__ == Document.__name__
