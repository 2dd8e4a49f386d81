"""Prodigy's JSON Lines."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...processing.document import DataError, Document, Relation, type_in
from ..offsets import Mark
from ..records import Record
from ..standoff import Standoff, read_mark
from .tasks import annotated


def recognises(record: Record) -> bool:
    is_task = record.first_present("_task_hash", "_input_hash") is not None
    # An empty list of spans must not hide the labels of another layout.
    has_spans = record.fields.get("spans") or (record.first_present("spans") and not record.fields.get("entities"))
    return "text" in record.fields and bool(is_task or has_spans)


def parse(record: Record) -> Iterator[Document]:
    """Only accepted tasks count. A relation may join plain words, which become entities without a type."""
    answer = (record.get("answer") or "accept").strip().lower()
    if answer not in ("accept", "reject", "ignore"):
        raise DataError(f"the answer {answer!r} is not accept, reject or ignore")
    if answer != "accept":
        record.warnings["rejected or ignored tasks skipped"] += 1
        return
    record.read_keys.add("tokens")
    marks = [replace(read_mark(span), key=_bounds(span)) for span in record.list_of("spans")]
    keys, links = {mark.key for mark in marks}, record.list_of("relations")
    arguments = {_bounds(link[role]): link[role] for link in links for role in ("head_span", "child_span")}
    marks += [Mark([key], type_in(span), key) for key, span in arguments.items() if key not in keys]
    labels = Standoff.of(record["text"], marks, record.warnings)
    for link in links:
        labels.add_relation(_bounds(link["head_span"]), _bounds(link["child_span"]), link["label"])
    yield labels.to_document(record.identifier("id"))


def merge(parsed: Iterable[tuple[Record, Document]]) -> Iterator[Document]:
    """Join the tasks that share an `_input_hash`, as Prodigy does. They may lie far apart, so they wait for the end."""
    groups: dict[Hashable, list[Document]] = {}
    for number, (record, document) in enumerate(annotated(parsed, _is_annotated)):
        shared = record.identifier("_input_hash")
        if shared is None and not groups:
            yield document
            continue
        group = groups.setdefault(number if shared is None else (shared, document.text), [])
        record.warnings["tasks merged with an earlier one of the same text"] += bool(group)
        group.append(document)
    yield from map(_union, groups.values())


def _is_annotated(record: Record) -> bool:
    return record.first_present("answer", "spans", "relations") is not None


def _union(documents: list[Document]) -> Document:
    entities = list(dict.fromkeys(entity for document in documents for entity in document.entities))
    place = {entity: index for index, entity in enumerate(entities)}
    relations = dict.fromkeys(
        Relation(place[document.entities[link.head]], place[document.entities[link.tail]], link.type)
        for document in documents
        for link in document.relations
    )
    return replace(documents[0], entities=entities, relations=list(relations))


def _bounds(span: Mapping[str, Any]) -> tuple[int, int]:
    return span["start"], span["end"]
