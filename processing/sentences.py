"""The sentences that are quoted as evidence for a fact."""

from bisect import bisect_right
from collections.abc import Sequence

from .document import Document, Span
from .words import WORD, cut_words, split_sentences

_MOST_WORDS = 200  # A list without a full stop would otherwise join each name in it to all the others.


class Sentences:
    def __init__(self, document: Document) -> None:
        words = cut_words(document, (match.span() for match in WORD.finditer(document.text)), ())
        whole = split_sentences(document, words, map(words.covering, document.entities))
        parts = [sentence[at : at + _MOST_WORDS] for sentence in whole for at in range(0, len(sentence), _MOST_WORDS)]
        self._starts, self._ends = [words.starts[part[0]] for part in parts], [words.ends[part[-1]] for part in parts]

    def number_of(self, span: Span) -> int:
        return max(0, bisect_right(self._starts, span.start) - 1)

    def around(self, spans: Sequence[Span]) -> tuple[int, int]:
        """The offsets of the sentences from the first of these spans to the last."""
        numbers = [self.number_of(span) for span in spans]
        start = min(self._starts[min(numbers)], *(span.start for span in spans))
        return start, max(self._ends[max(numbers)], *(span.end for span in spans))
