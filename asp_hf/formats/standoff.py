"""What annotation tools have in common: character spans with ids, and relations between those ids."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from ..processing.document import DataError, Document, Relation, Span, type_in
from .doubts import Warnings
from .limits import check_size
from .offsets import Mark, in_characters
from .text_file import located

_LONGEST_GAP = 100


class Standoff:
    """Collects the annotations of one text, or of its passages one after another.

    Attributes:
        skipped: The keys of annotations that a document cannot hold. Links to them are counted and skipped.
    """

    def __init__(self, warnings: Warnings) -> None:
        self.warnings = warnings
        self.entities: list[Span] = []
        self.relations: list[Relation] = []
        self.skipped: set[Hashable] = set()
        self._indices: dict[Hashable, int] = {}
        self._parts: list[str] = []
        self._length = 0

    @classmethod
    def of(cls, text: str, marks: Iterable[Mark], warnings: Warnings) -> "Standoff":
        labels = cls(warnings)
        labels.add_text(text, marks)
        return labels

    def __contains__(self, key: Hashable) -> bool:
        return key in self._indices

    def add_text(self, text: str, marks: Iterable[Mark] = (), at: int = 0) -> int:
        """Add a passage, with marks whose offsets count from its start. Spaces fill a small gap up to the offset `at`.

        Returns:
            Where the passage starts.
        """
        if not isinstance(text, str):
            raise DataError(f"the text must be a string, not {type(text).__name__}")
        gap = at - self._length
        self._parts.append(" " * (gap if 0 < gap <= _LONGEST_GAP else bool(self._length and text)))
        start = self._length + len(self._parts[-1])
        self._parts.append(text)
        self._length = start + len(text)
        check_size(self._length)
        for mark in in_characters(text, list(marks), self.warnings):
            with located(mark.where):
                self._add_mark(mark, text, start)
        return start

    def add_entity(self, key: Hashable, span: Span) -> None:
        """A repeated key goes on naming the first span."""
        self._indices.setdefault(key, len(self.entities))
        self.entities.append(span)

    def add_relation(self, head: Hashable, tail: Hashable, label: str) -> None:
        if len(indices := self.indices([head, tail])) == 2:
            self.relations.append(Relation(indices[0], indices[1], label))

    def indices(self, keys: list[Hashable], link: str = "a relation") -> list[int]:
        """The entities that a link names, without those that were skipped."""
        kept = [key for key in keys if key not in self.skipped]
        self.warnings["links to skipped annotations skipped"] += kept != keys
        if unknown := [key for key in kept if key not in self._indices]:
            raise DataError(f"{link} names {unknown[0]!r}, which is not an entity")
        return [self._indices[key] for key in kept]

    def to_document(self, document_id: str | None, **fields: Any) -> Document:
        return Document("".join(filter(None, self._parts)), document_id, self.entities, self.relations, **fields)

    def _add_mark(self, mark: Mark, text: str, origin: int) -> None:
        Document(text, entities=[Span(*piece, mark.type) for piece in mark.pieces])  # Checks the offsets.
        pieces = sorted(mark.pieces)
        start, end = pieces[0][0], max(end for _, end in pieces)
        self.warnings.quotes.count += mark.quote is not None
        # Tools store a span over a line break as two fragments.
        if any(text[left[1] : right[0]].strip() for left, right in pairwise(pieces)):
            self.warnings["discontinuous entities skipped"] += 1
            self.skipped.add(mark.key)
        elif mark.is_misquoted(text):
            self.warnings.misquote(mark.describe_misquote(text, origin), mark.where)
            self.skipped.add(mark.key)
        else:
            self.add_entity(mark.key, Span(origin + start, origin + end, mark.type))


def read_mark(span: Any) -> Mark:
    """A span of a JSON export: `[start, end, label]`, or an object under the keys that tools commonly use."""
    if not isinstance(span, Mapping):
        start, end, label = span
        return Mark([(start, end)], label)
    start, end = (span[f"{edge}_offset" if f"{edge}_offset" in span else edge] for edge in ("start", "end"))
    if (label := type_in(span)) is None:
        raise KeyError("label")
    # Older doccano exports have the number of a label in place of its name.
    return Mark([(start, end)], str(label) if type(label) is int else label, span.get("id"), span.get("text"))
