"""SpERT JSON: a sentence a record, with exclusive word offsets and relations that index its entities."""

from ..processing.document import Document, Relation
from .records import Record
from .tokenized import Tokenized, WordSpan


def parse(record: Record) -> Document:
    return Tokenized(
        sentences=[record.fields["tokens"]],
        id=record.identifier("orig_id", "id"),
        entities=[WordSpan(entity["start"], entity["end"], entity["type"]) for entity in record.list_of("entities")],
        relations=[Relation(link["head"], link["tail"], link["type"]) for link in record.list_of("relations")],
    ).to_document(record.source)
