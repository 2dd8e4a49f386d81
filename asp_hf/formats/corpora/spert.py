"""SpERT JSON: an array of sentences, with exclusive word offsets and relations that index the entities."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...processing.document import Document, Relation, type_in
from ..records import Record, to_json
from ..splitting import split_into_words
from ..tokenized import Tokenized, WordSpan
from .hub_layouts import recognises_tags, tag_key

HOLDS = frozenset({"ids", "entities", "relations"})


def recognises(record: Record) -> bool:
    if not recognises_tags(record) or tag_key(record):
        return False
    if "text" in record.fields and record.fields.get("entities"):
        raise record.error("the offsets may count characters or tokens; say --format jsonl or --format spert")
    return "entities" in record.fields or "relations" in record.fields


def parse(record: Record) -> Iterator[Document]:
    yield Tokenized(
        sentences=[record[record.first_present("tokens", "words") or "tokens"]],
        id=record.identifier("orig_id", "id"),
        entities=[WordSpan(entity["start"], entity["end"], _type(entity)) for entity in record.list_of("entities")],
        relations=[Relation(link["head"], link["tail"], _type(link)) for link in record.list_of("relations")],
    ).to_document()


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    """One record a document, however many sentences it has, so that relations between sentences survive."""
    yield "["
    for index, document in enumerate(documents):
        yield (",\n" if index else "\n") + to_json(_record(split_into_words(document, lost)))
    yield "\n]\n"


def _type(item: Mapping[str, Any]) -> Any:
    return type_in(item) or item["type"]


def _record(document: Tokenized) -> dict[str, Any]:
    return {
        "tokens": document.words,
        "entities": [{"type": label, "start": start, "end": end} for start, end, label in document.entities],
        "relations": [{"type": link.type, "head": link.head, "tail": link.tail} for link in document.relations],
    } | ({} if document.id is None else {"orig_id": document.id})
