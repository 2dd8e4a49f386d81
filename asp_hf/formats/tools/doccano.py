"""doccano's JSON Lines, of present and older versions."""

from collections.abc import Hashable, Iterable, Iterator

from ...processing.document import Document
from ..records import Record
from ..standoff import Standoff, read_mark

_SPAN_KEYS = ("entities", "label", "labels", "annotations")


def recognises(record: Record) -> bool:
    if "text" not in record.fields:
        return isinstance(record.fields.get("data"), str)
    return any(_holds_spans(record, key) for key in _SPAN_KEYS) or _is_unlabelled(record)


def parse(record: Record) -> Iterator[Document]:
    """Spans are `[start, end, label]`, or objects with ids in a project that has relations."""
    keys = [key for key in _SPAN_KEYS if key == "entities" or _holds_spans(record, key)]
    marks = [read_mark(span) for key in keys for span in record.list_of(key)]
    labels = Standoff.of(record[record.first_present("text", "data") or "text"], marks, record.warnings)
    for link in record.list_of("relations"):
        labels.add_relation(link["from_id"], link["to_id"], link["type"])
    yield labels.to_document(record.identifier("id"))


def merge(parsed: Iterable[tuple[Record, Document]]) -> Iterator[Document]:
    """An export has a file for each member of the project, each with every text. The first labelled copy counts."""
    chosen: dict[Hashable, Document] = {}
    for number, (record, document) in enumerate(parsed):
        if document.id is None and not chosen:
            yield document
            continue
        key = number if document.id is None else (document.id, document.text)
        earlier = chosen.setdefault(key, document)
        if not earlier.entities:
            chosen[key] = document
        elif earlier is not document and document.entities:
            record.warnings["further annotations of the same text skipped"] += 1
    yield from chosen.values()


def _is_unlabelled(record: Record) -> bool:
    """Whether this is doccano's record of a text without spans, and none of the project's own JSON Lines."""
    fields = record.fields
    has_empty_list = any(fields.get(key) == [] for key in ("label", "labels", "annotations", "relations"))
    has_labels = any(fields.get(key) for key in (*_SPAN_KEYS, "clusters", "words", "sentences", "speakers", "asked"))
    return type(fields.get("id")) is int and isinstance(fields["text"], str) and has_empty_list and not has_labels


def _holds_spans(record: Record, key: str) -> bool:
    """Not the classes of the whole text, and not the `entities` or `annotations` of the project's own JSON Lines."""
    if isinstance(record.first_item(key), list | tuple) or record.first_item_has(key, "start_offset"):
        return True
    return key != "entities" and record.first_item_has(key, "start") and record.first_item_has(key, "label")
