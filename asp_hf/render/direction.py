"""Which way text runs, in the classes of Unicode's bidirectional algorithm: L, R (as Hebrew) and AL (as Arabic).

The browser orders the words. It needs help with two things: it takes a paragraph's direction from the first letter,
which may be that of a foreign name, and it does not know that a label belongs with the word before it.
"""

from collections.abc import Iterable
from unicodedata import bidirectional

from .nesting import Close, Open

_LEANING = {"L": 1, "R": -1, "AL": -1}
_END_OF_CONTEXT = ("B", "PDF", "PDI")


def has_right_to_left(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in set(text))


def paragraph_directions(events: Iterable[str | Open | Close]) -> list[str | None]:
    """For each paragraph, the direction of most of its letters outside marks, or None if they do not decide."""
    leanings, depth = [0], 0
    for event in events:
        if not isinstance(event, str):
            depth += 1 if isinstance(event, Open) else -1
            continue
        for character in event:
            if character == "\n":
                leanings.append(0)
            elif not depth:
                leanings[-1] += _LEANING.get(bidirectional(character), 0)
    return [("L" if leaning > 0 else "R") if leaning else None for leaning in leanings]


def direction_before(text: str, end: int) -> str | None:
    """The class of the last letter before `end`, unless a paragraph or an embedding ends after that letter."""
    for index in reversed(range(end)):
        kind = bidirectional(text[index])
        if kind in _LEANING:
            return kind
        if kind in _END_OF_CONTEXT:
            break
    return None
