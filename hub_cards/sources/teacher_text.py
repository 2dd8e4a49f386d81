"""Plain text for a teacher to label, without any that a dev or test set shares."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from asp_hf.formats import read_documents

from . import plain_text
from .repositories import Cache

SCORED_FILES = (
    "conll03/eng.testa",
    "conll03/eng.testb",
    "conll04/dev.json",
    "conll04/test.json",
    "crossner/literature/dev.txt",
    "crossner/politics/dev.txt",
    "crossner/science/dev.txt",
    "ewt_nner/dev.conll",
    "gum/ontogum_open/dev.conllu",
    "gum/ontogum_open/test.conllu",
    "litbank/coref/dev.conll",
    "litbank/coref/test.conll",
    "uner/en_pud-ud-test.iob2",
)
_SHARED_WORDS = 10
# Three small letters before the stop keep most abbreviations and initials inside their sentence.
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z\"“])|\n\s*\n")


def prose_and_stories(data: Path, cache: Cache) -> tuple[list[str], list[str]]:
    scored = phrases(document.text for name in SCORED_FILES for document in read_documents(data / name))
    return unseen(plain_text.prose(cache), scored), unseen(plain_text.stories(cache, data), scored)


def phrases(texts: Iterable[str]) -> set[str]:
    """Every run of ten words, whatever its case and punctuation."""
    split = (re.findall(r"\w+", text.lower()) for text in texts)
    return {
        " ".join(words[first : first + _SHARED_WORDS])
        for words in split
        for first in range(len(words) - _SHARED_WORDS + 1)
    }


def unseen(texts: Sequence[str], scored: set[str]) -> list[str]:
    kept = [text for text in texts if scored.isdisjoint(phrases([text]))]
    print(f"Left out {len(texts) - len(kept)} of {len(texts):,} texts, which share words with a dev or test set.")
    return kept


def runs(text: str, sizes: Sequence[int], random: Random) -> Iterator[str]:
    """The text in runs of so many sentences."""
    sentences = [sentence for sentence in _SENTENCE_BREAK.split(text) if sentence.strip()]
    while sentences:
        size = random.choice(sizes)
        yield " ".join(sentences[:size])
        del sentences[:size]
