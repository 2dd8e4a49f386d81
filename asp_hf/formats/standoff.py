"""What annotation tools have in common: character spans with ids, and relations between those ids."""

from collections.abc import Hashable

from ..processing.document import DataError, Document, Relation, Span


class Standoff:
    """Collects the annotations of one text. Spans stay exactly where the tool put them."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise DataError(f"the text must be a string, not {type(text).__name__}")
        self.text = text
        self.entities: list[Span] = []
        self.relations: list[Relation] = []
        self._indices: dict[Hashable, int] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._indices

    def add_entity(self, key: Hashable, span: Span, quote: str | None = None) -> None:
        """Add a span, checking it against the tool's copy of its text. A repeated key goes on naming the first span."""
        Document(self.text, entities=[span])  # Checks the offsets now, while the caller knows the line.
        if quote is not None and not is_quoted(self.text, span, quote):
            found = self.text[span.start : span.end]
            raise DataError(f"the span {span.start}-{span.end} should be {quote!r}, but the text there is {found!r}")
        self._indices.setdefault(key, len(self.entities))
        self.entities.append(span)

    def add_relation(self, head: Hashable, tail: Hashable, label: str) -> None:
        self.relations.append(Relation(self.index(head), self.index(tail), label))

    def index(self, key: Hashable) -> int:
        if key not in self._indices:
            raise DataError(f"a relation names {key!r}, which is not an entity")
        return self._indices[key]

    def to_document(self, document_id: str | None, source: str | None = None) -> Document:
        return Document(self.text, document_id, self.entities, self.relations, source=source)


def is_quoted(text: str, span: Span, quote: str) -> bool:
    """Tools write a line break inside a quote as a space or as `\\n`, so white space is not compared."""
    found = text[span.start : span.end]
    return any(found.split() == spelling.split() for spelling in (quote, quote.replace("\\n", "\n")))
