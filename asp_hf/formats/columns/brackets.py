"""Coreference as brackets beside the words: `(1` opens a mention of cluster 1, `1)` closes it, `(1)` does both."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..text_file import TextFile
from ..tokenized import WordSpan

_BRACKET = re.compile(r"(?P<opens>\()?(?P<name>[^()|]+)(?P<closes>\))?\|?")


class Bracket(NamedTuple):
    name: str
    opens: bool
    closes: bool


class _Opening(NamedTuple):
    word: int
    line_number: int


class BracketMatcher:
    """Collects the mentions of one document. A bracket closes the latest open mention of its name."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._open: defaultdict[str, list[_Opening]] = defaultdict(list)
        self._mentions: dict[str, list[WordSpan]] = {}

    def parse(self, cell: str, line_number: int) -> Iterator[Bracket]:
        position = 0
        while position < len(cell):
            match = _BRACKET.match(cell, position)
            if not match or not (match["opens"] or match["closes"]):
                raise self._file.error(line_number, f"{cell!r} is not a list of brackets such as (1|(2) or 1)")
            yield Bracket(match["name"], bool(match["opens"]), bool(match["closes"]))
            position = match.end()

    def add(self, bracket: Bracket, start: int, end: int, line_number: int) -> None:
        """Add a bracket that stands beside the words `start:end`."""
        openings = self._open[bracket.name]
        mentions = self._mentions.setdefault(bracket.name, [])
        if bracket.opens:
            openings.append(_Opening(start, line_number))
        if bracket.closes:
            if not openings:
                raise self._file.error(line_number, f"the bracket {bracket.name}) closes a mention that is not open")
            mentions.append(WordSpan(openings.pop().word, end))

    def finish(self) -> dict[str, list[WordSpan]]:
        """The mentions of each name, in order of first appearance."""
        for name, openings in self._open.items():
            if openings:
                raise self._file.error(openings[0].line_number, f"the bracket ({name} is never closed")
        return {name: sorted(mentions) for name, mentions in self._mentions.items()}


def brackets_from_clusters(clusters: Sequence[Sequence[WordSpan]], length: int, lost: Counter[str]) -> list[str]:
    """The brackets beside each of `length` words."""
    opening, single, closing = ([list[str]() for _ in range(length)] for _ in range(3))
    for number, cluster in enumerate(clusters):
        mentions = _without_crossing(cluster)
        lost["mentions that cross another of their cluster"] += len(cluster) - len(mentions)
        for start, end, _ in mentions:
            if end - start == 1:
                single[start].append(f"({number})")
            else:
                opening[start].append(f"({number}")
                closing[end - 1].append(f"{number})")
    return ["|".join(chain(*brackets)) for brackets in zip(opening, single, closing, strict=True)]


def _without_crossing(mentions: Sequence[WordSpan]) -> list[WordSpan]:
    """Brackets of one name read as nested, so two mentions that cross would come back as two others."""
    kept = []
    enclosing_ends: list[int] = []
    for mention in sorted(mentions, key=lambda span: (span.start, -span.end)):
        while enclosing_ends and enclosing_ends[-1] <= mention.start:
            enclosing_ends.pop()
        if not enclosing_ends or mention.end <= enclosing_ends[-1]:
            kept.append(mention)
            enclosing_ends.append(mention.end)
    return kept
