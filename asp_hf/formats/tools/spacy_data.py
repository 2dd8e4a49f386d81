"""spaCy's training pairs, `(text, {"entities": [(start, end, label)]})`, and the output of `Doc.to_json`."""

from collections.abc import Iterator, Mapping

from ...processing.document import Document
from ..records import Record
from ..standoff import Standoff, read_mark


def recognises(record: Record) -> bool:
    if "text" not in record.fields or record.fields.get("relations"):
        return False
    has_triples = isinstance(record.first_item("entities"), list | tuple)
    is_doc = "ents" in record.fields and record.first_item_has("tokens", "start")
    return has_triples or is_doc or record.first_item_has("ents", "label") or _has_span_groups(record)


def parse(record: Record) -> Iterator[Document]:
    spans = record.list_of("entities") + record.list_of("ents")
    if _has_span_groups(record):
        spans += [span for group in record["spans"].values() for span in group]
    record.read_keys |= {"tokens", "sents"}
    yield Standoff.of(record["text"], map(read_mark, spans), record.warnings).to_document(record.identifier("id"))


def _has_span_groups(record: Record) -> bool:
    return isinstance(groups := record.fields.get("spans"), Mapping) and "start" not in groups
