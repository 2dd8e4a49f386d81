"""Turns marks, which may cross, into properly nested pieces, as both HTML and brackets need."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from .printable import printable
from .scene import Scene


@dataclass
class Piece:
    """A stretch of one mark. A mark is cut where another, which it crosses, ends.

    Attributes:
        mark: The index of the mark in its scene.
        levels: How deeply other pieces nest inside this one.
    """

    mark: int
    is_first: bool
    is_last: bool = False
    levels: int = 0


@dataclass(frozen=True)
class Open:
    piece: Piece


@dataclass(frozen=True)
class Close:
    piece: Piece


def nest(scene: Scene) -> list[str | Open | Close]:
    """The scene's text in printable runs, with the opening and closing of each piece between them."""
    text, marks = scene.document.text, scene.marks
    starting, ending = defaultdict(list), defaultdict(set)
    for index, mark in enumerate(marks):
        starting[mark.start].append(index)
        ending[mark.end].add(index)
    events: list[str | Open | Close] = []
    stack: list[Piece] = []
    cut: list[int] = []
    for start, end in pairwise(sorted({0, len(text), *starting, *ending})):
        # Of two marks on the same words the earlier goes inside, so that their labels read in order.
        for index in sorted(cut + starting[start], key=lambda index: (marks[index].end, index), reverse=True):
            stack.append(Piece(index, is_first=marks[index].start == start))
            events.append(Open(stack[-1]))
        events.append(printable(text[start:end]))
        closed = _close(stack, ending[end])
        events.extend(map(Close, closed))
        cut = [piece.mark for piece in closed if not piece.is_last]
    return events


def _close(stack: list[Piece], ending: set[int]) -> list[Piece]:
    """Pop pieces until none of the ending marks is open."""
    closed = []
    remaining = len(ending)
    while remaining:
        piece = stack.pop()
        piece.is_last = piece.mark in ending
        remaining -= piece.is_last
        if stack:
            stack[-1].levels = max(stack[-1].levels, piece.levels + 1)
        closed.append(piece)
    return closed
