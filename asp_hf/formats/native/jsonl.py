"""The project's own JSON Lines: `Document.to_dict()`, one document a line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any
from unicodedata import normalize

from ...processing.document import DataError, Document, type_in
from ..offsets import Mark, in_characters
from ..records import Record, to_json

_KEYS = {field.name for field in fields(Document)}
_LISTS_OF_OBJECTS = ("entities", "relations", "words", "sentences", "speakers", "annotations")
_SPAN_KEYS = {"start", "end", "score", "id", "text", "word"}


def recognises(record: Record) -> bool:
    return "text" in record.fields


def parse(record: Record) -> Iterator[Document]:
    # Ours name entities. Other programs have events of their own under this key, which are reported as unread.
    has_events = bool(record.fields.get("entities")) and record.first_item_has("events", "arguments", "trigger")
    record.read_keys |= _KEYS if has_events else _KEYS - {"events"}
    if record["text"] is None and not (record.fields.get("entities") or record.fields.get("clusters")):
        record.warnings["records without a text skipped"] += 1
        return
    if key := next((key for key in _LISTS_OF_OBJECTS if isinstance(record.first_item(key), str | int)), None):
        raise DataError(f"{key!r} must be a list of objects, not of values such as {record.first_item(key)!r}")
    entities = record.list_of("entities")
    for entity in entities:
        if isinstance(entity, Mapping) and type_in(entity) is None:
            unknown = (key for key, value in entity.items() if value is not None and key not in _SPAN_KEYS)
            record.warnings.update(f"entities without a type, whose key {key!r} was skipped" for key in unknown)
        elif isinstance(entity, Mapping) and entity.get("type") and entity.get("label") not in (None, entity["type"]):
            record.warnings["entities with a type, whose key 'label' was skipped"] += 1
    if record.first_item_has("entities", "text", "word", "label"):
        entities = _in_characters(entities, record)
    yield Document.from_dict({**record.fields, "entities": entities, "events": has_events and record["events"]})


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    for document in documents:
        yield to_json(document.to_dict()) + "\n"


def _in_characters(entities: list[Any], record: Record) -> list[Any]:
    """Entities with a `label` or a copy of their text come from a program that may count offsets in its own way."""
    text = record["text"]
    marks = [Mark([(each["start"], each["end"])], None, quote=each.get("text", each.get("word"))) for each in entities]
    if not isinstance(text, str) or not all(mark.has_whole_offsets for mark in marks):
        return entities  # `Document` refuses these, and says why.
    marks = in_characters(text, marks, record.warnings)
    for mark in marks:
        if mark.is_misquoted(text) and _letters(mark.quote or "") != _letters(mark.text_in(text)):
            record.warnings.doubt("entities whose word is not the text at their offsets", mark.describe_misquote(text))
    bounds = (mark.pieces[0] for mark in marks)
    return [{**entity, "start": start, "end": end} for entity, (start, end) in zip(entities, bounds, strict=True)]


def _letters(word: str) -> str:
    """Token classifiers give a word as their tokenizer spells it, such as `##son` or `jose`."""
    return "".join(filter(str.isalnum, normalize("NFKD", word.lstrip("Ġ")).casefold()))
