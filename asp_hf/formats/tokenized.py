"""Documents as most corpora store them: split into words, with offsets that count words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from ..processing.document import DataError, Document, Event, Relation, Span
from .limits import check_size
from .text_file import located


class WordSpan(NamedTuple):
    """The words `words[start:end]` of a whole document."""

    start: int
    end: int
    type: str | None = None


@dataclass
class Tokenized:
    """A `Document` in word offsets. `speakers` is empty or has an entry for each word."""

    sentences: list[list[str]] = field(default_factory=list)
    id: str | None = None
    entities: list[WordSpan] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    clusters: list[list[WordSpan]] = field(default_factory=list)
    speakers: list[str | None] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence]

    def to_document_from(self, source: str) -> Document:
        """The document, knowing where it was read. Errors name that place too."""
        with located(source):
            document = self.to_document()
        document.source = source
        return document

    def to_document(self) -> Document:
        self._check_words()
        document = Document.from_words(self.sentences)
        words = document.words
        if self.speakers and len(self.speakers) != len(words):
            raise DataError(f"there are {len(words)} words but {len(self.speakers)} speakers")
        turns = (Span(words[start].start, words[end - 1].end, name) for start, end, name in runs(self.speakers))
        return replace(
            document,
            id=self.id,
            entities=[_in_characters(entity, words) for entity in self.entities],
            relations=self.relations,
            events=self.events,
            clusters=[[_in_characters(mention, words) for mention in cluster] for cluster in self.clusters],
            speakers=[turn for turn in turns if turn.end > turn.start],
        )

    def _check_words(self) -> None:
        check_size(0, sum(len(sentence) for sentence in self.sentences if isinstance(sentence, list)))
        for sentence in self.sentences:
            if not isinstance(sentence, list) or not all(isinstance(word, str) for word in sentence):
                raise DataError("the words of a sentence must be a list of strings")


def speaker_name(cell: str | None) -> str | None:
    """None for the placeholders that corpora write where nobody speaks."""
    return None if cell in ("", "-", "_") else cell


def runs(labels: Sequence[str | None]) -> list[WordSpan]:
    """One span for each stretch of equal labels other than None."""
    spans, start = [], 0
    for label, run in groupby(labels):
        end = start + len(list(run))
        if label is not None:
            spans.append(WordSpan(start, end, label))
        start = end
    return spans


def _in_characters(span: WordSpan, words: Sequence[Span]) -> Span:
    start, end, label = span
    if type(start) is not int or type(end) is not int:
        raise DataError(f"the span {start!r}-{end!r} needs whole numbers as offsets")
    if end <= start:
        raise DataError(f"the span that starts at word {start} is empty or reversed")
    if start < 0 or end > len(words):
        raise DataError(f"the span of words {start} to {end - 1} lies outside the text of {len(words)} words")
    if words[start].start == words[end - 1].end:
        raise DataError(f"word {start} is empty, so it cannot be labelled")
    return Span(words[start].start, words[end - 1].end, label)
