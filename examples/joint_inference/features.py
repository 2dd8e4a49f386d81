"""The paper's word features: identity, stem, case pattern, position, affixes, length and gazetteers."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache

import numpy as np
from snowballstemmer import stemmer

from asp_hf.processing.document import Document

from .tags import to_tags

Gazetteers = Mapping[str, Collection[str]]  # the words of names, by kind of name

AFFIX_LENGTHS = (1, 2, 3, 4)
LONG_WORD = 12
INTERIOR = 2  # Positions this far from an end of the sentence, or farther, are not told apart.
UNSEEN = 0  # the number of every feature that training never saw; its weights stay zero

_PORTER = stemmer("porter")


def build_gazetteers(documents: Iterable[Document]) -> Gazetteers:
    """The words in the names of people, companies and locations of a CoNLL-03 file."""
    gazetteers: dict[str, set[str]] = {"PER": set(), "ORG": set(), "LOC": set()}
    for document in documents:
        for entity in document.entities:
            if entity.type in gazetteers:
                gazetteers[entity.type].update(document.text_of(entity).split())
    return gazetteers


class Features:
    """Numbers the features of words. Each word of a corpus has the same count of them."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.gazetteers = gazetteers
        self.numbers: dict[str, int] = {}
        self._spellings: dict[str, list[int]] = {}

    def __len__(self) -> int:
        return len(self.numbers) + 1

    def encode(self, document: Document, *, grow: bool = False) -> np.ndarray:
        """The features as [word, template]. Only training may `grow` their number."""
        words = [document.text_of(word) for word in document.words]
        upstream = ["O", *to_tags(document, document.annotations)]
        rows = []
        for index, word in enumerate(words):
            in_context = (
                f"from start {min(index, INTERIOR)} {_case_pattern(word)}",
                f"from end {min(len(words) - 1 - index, INTERIOR)}",
                # The pair matches the Markov features through which a joint model sees the other layer.
                f"upstream {upstream[index + 1]}",
                f"upstream pair {upstream[index]} {upstream[index + 1]}",
            )
            rows.append(self._spelling(word, grow) + self._number(in_context, grow))
        return np.array(rows, np.int32)

    def _spelling(self, word: str, grow: bool) -> list[int]:
        if word in self._spellings:
            return self._spellings[word]
        listed = " ".join(kind for kind, words in self.gazetteers.items() if word in words)
        numbers = self._number((*_describe(word), f"gazetteers {listed}"), grow)
        if grow:
            self._spellings[word] = numbers
        return numbers

    def _number(self, features: Iterable[str], grow: bool) -> list[int]:
        if grow:
            return [self.numbers.setdefault(feature, len(self.numbers) + 1) for feature in features]
        return [self.numbers.get(feature, UNSEEN) for feature in features]


@cache
def _describe(word: str) -> tuple[str, ...]:
    lower = word.lower()
    return (
        f"word {word}",
        f"lower {lower}",
        f"stem {_PORTER.stemWord(lower)}",
        f"case {_case_pattern(word)}",
        f"length {min(len(word), LONG_WORD)}",
        *(f"prefix {length} {lower[:length]}" for length in AFFIX_LENGTHS),
        *(f"suffix {length} {lower[-length:]}" for length in AFFIX_LENGTHS),
    )


@cache
def _case_pattern(word: str) -> str:
    """`Mid-1990s` becomes `Aa-0a`."""
    return re.sub(r"\d+", "0", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", word)))
