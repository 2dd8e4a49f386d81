"""DyGIE JSON Lines, with inclusive word offsets into the whole document.

e2e-coref's files are the same layout with speakers, and CrossRE's are the same for a single sentence.
"""

from itertools import chain
from typing import Any

from ..processing.document import Document, Relation
from .records import Record
from .tokenized import Tokenized, WordSpan


def parse(record: Record) -> Document:
    fields = record.fields
    entities = [WordSpan(first, last + 1, label) for first, last, label, *_ in _flattened(record, "ner")]
    record.skipped["events"] += len(_flattened(record, "events"))
    return Tokenized(
        sentences=[fields["sentence"]] if "sentence" in fields else fields["sentences"],
        id=record.identifier("doc_key", "id"),
        entities=entities,
        relations=_relations(record, entities),
        clusters=[[WordSpan(first, last + 1) for first, last in cluster] for cluster in record.list_of("clusters")],
        speakers=[None if name in ("", "-", "_") else name for name in _flattened(record, "speakers")],
    ).to_document(record.source)


def _flattened(record: Record, key: str) -> list[Any]:
    items = record.list_of(key)
    return items if "sentence" in record.fields else list(chain.from_iterable(items))


def _relations(record: Record, entities: list[WordSpan]) -> list[Relation]:
    # Built backwards so that a span with two types stands for the first of them.
    indices = {(entity.start, entity.end - 1): index for index, entity in reversed(list(enumerate(entities)))}
    relations = []
    for head_first, head_last, tail_first, tail_last, label, *_ in _flattened(record, "relations"):
        head, tail = (head_first, head_last), (tail_first, tail_last)
        for first, last in (head, tail):
            if (first, last) not in indices:
                raise record.error(f"a {label} relation names the words {first} to {last}, which are not an entity")
        relations.append(Relation(indices[head], indices[tail], label))
    return relations
