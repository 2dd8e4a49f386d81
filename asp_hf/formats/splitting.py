"""From character offsets to word offsets, for the formats that count words."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise

import regex

from ..processing.document import Document, Span, move_events
from .tokenized import Tokenized, WordSpan

# Unlike `re`, `regex` counts combining marks as word characters, and \X keeps an emoji in one piece.
_WORD = regex.compile(r"\w+|(?!\s)\X")


def split_into_words(document: Document, lost: Counter[str]) -> Tokenized:
    """Keep the document's own words if it has any. A word is cut in two rather than a span moved."""
    words = _Words(document, lost)
    entities = {index: span for index, entity in enumerate(document.entities) if (span := words.locate(entity))}
    places = {old: new for new, old in enumerate(entities)}
    relations = [link for link in document.relations if link.head in places and link.tail in places]
    lost["relations of spans without a word"] += len(document.relations) - len(relations)
    clusters = [[span for span in map(words.locate, cluster) if span] for cluster in document.clusters]
    tokenized = Tokenized(
        id=document.id,
        entities=list(entities.values()),
        relations=[replace(link, head=places[link.head], tail=places[link.tail]) for link in relations],
        events=move_events(document.events, places),
        clusters=[cluster for cluster in clusters if cluster],
        speakers=words.speakers(document.speakers),
    )
    starts = {words.first_from(sentence.start) for sentence in document.sentences}
    tokenized.sentences = _sentences(words.texts, starts, tokenized, lost)
    lost["the spacing of texts"] += " ".join(words.texts) != document.text
    return tokenized


class _Words:
    def __init__(self, document: Document, lost: Counter[str]) -> None:
        whole = document.words or [Span(*match.span()) for match in _WORD.finditer(document.text)]
        cuts = sorted({edge for span in document.entities + document.mentions for edge in (span.start, span.end)})
        pieces = [piece for word in whole for piece in _cut(word, cuts)]
        lost["words that a span cuts through, which were split"] += len(pieces) - len(whole)
        self.texts = [document.text_of(piece) for piece in pieces]
        self._starts = [piece.start for piece in pieces]
        self._ends = [piece.end for piece in pieces]
        self._lost = lost

    def first_from(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def locate(self, span: Span) -> WordSpan | None:
        start, end = self.first_from(span.start), bisect_right(self._ends, span.end)
        if not any(self.texts[index] for index in range(start, end)):
            self._lost["spans without a word"] += 1
            return None
        trimmed = (self._starts[start], self._ends[end - 1]) != (span.start, span.end)
        self._lost["white space at the edge of spans"] += trimmed
        return WordSpan(start, end, span.type)

    def speakers(self, turns: list[Span]) -> list[str | None]:
        names: list[str | None] = [None] * len(self.texts)
        for turn in turns:
            start, end = self.first_from(turn.start), self.first_from(turn.end)
            names[start:end] = [turn.type] * (end - start)
        return names


def _cut(word: Span, cuts: list[int]) -> list[Span]:
    inside = cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)]
    return [Span(start, end) for start, end in pairwise([word.start, *inside, word.end])]


def _sentences(words: list[str], starts: set[int], labels: Tokenized, lost: Counter[str]) -> list[list[str]]:
    """Break the words at these places, except inside a span: no format lets a span leave its sentence."""
    changes = [0] * (len(words) + 1)
    for start, end, _ in labels.entities + [mention for cluster in labels.clusters for mention in cluster]:
        changes[start + 1] += 1
        changes[end] -= 1
    spans_across = list(accumulate(changes))
    breaks = {start for start in starts if not spans_across[start]}
    lost["sentence breaks inside a span"] += len(starts) - len(breaks)
    return [words[start:end] for start, end in pairwise(sorted({0, *breaks, len(words)}))]
