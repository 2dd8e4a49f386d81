"""Offsets as other programs count them.

A browser counts an emoji as two, and a text box counts CRLF as one. No export says which way it counts, so each text's
own spans settle it: by the tool's copy of their text where there is one, and otherwise by how they fit the words.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from unicodedata import category, normalize

import regex

from .doubts import Warnings

_ASTRAL = "[\U00010000-\U0010ffff]"
_BYTES = "UTF-8 bytes"
# For each way of counting, the stretches of text that it counts differently, and the length that it gives one.
_COUNTINGS: dict[str, tuple[str, Callable[[str], int]]] = {
    "UTF-16 units": (_ASTRAL, lambda _: 2),
    "CRLF as one character": ("\r\n", lambda _: 1),
    "UTF-16 units, and CRLF as one character": (f"{_ASTRAL}|\r\n", lambda stretch: 1 if stretch == "\r\n" else 2),
    "a letter and its accents as one character": (".[\u0300-\u036f]{1,8}", lambda each: len(normalize("NFC", each))),
    _BYTES: ("[^\0-\x7f]", lambda stretch: len(stretch.encode(errors="surrogatepass"))),
}
_INSIDE_WORD = regex.compile(r"(?V1)[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]{2}")


@dataclass
class Mark:
    """A span as a tool stored it.

    Attributes:
        pieces: Its start and end, or those of each fragment.
        key: The name by which relations refer to it.
        quote: The tool's copy of its text.
        where: Its place in the file, if that is more exact than its document's.
    """

    pieces: list[tuple[int, int]]
    type: str | None
    key: Hashable = None
    quote: str | None = None
    where: str | None = None

    @property
    def has_whole_offsets(self) -> bool:
        return all(type(offset) is int for offset in chain(*self.pieces))

    def text_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.pieces)

    def is_misquoted(self, text: str) -> bool:
        """Tools write a line break inside a quote as a space or as `\\n`, so white space is not compared.

        Some corpora blank out a quote's punctuation.
        """
        if self.quote is None:
            return False
        spellings = (self.quote, re.sub(r"\\[nr]", " ", self.quote))
        found = self.text_in(text)
        is_blanked = _blanked(found) == _blanked(self.quote) and _blanked(found).strip()
        return not is_blanked and _essence(found) not in map(_essence, spellings)

    def describe_misquote(self, text: str, origin: int = 0) -> str:
        start, end = origin + min(self.pieces)[0], origin + max(end for _, end in self.pieces)
        return f"the span {start}-{end} should be {self.quote!r}, but the text there is {self.text_in(text)!r}"


def in_characters(text: str, marks: list[Mark], warnings: Warnings) -> list[Mark]:
    """The marks with offsets that count characters. They move only if another way of counting fits them better."""
    if not marks or not all(mark.has_whole_offsets for mark in marks):
        return marks
    if not text.isascii() or "\r\n" in text:
        marks = _best_reading(text, marks, warnings)
    for start, end in (piece for mark in marks if mark.quote is None for piece in mark.pieces):
        if _looks_shifted(text, start, end):
            cause = f"the span {start}-{end}, {text[start:end]!r}, looks shifted"
            warnings.doubt("spans that look shifted, with a space at one end and part of a word at the other", cause)
    return marks


def _best_reading(text: str, marks: list[Mark], warnings: Warnings) -> list[Mark]:
    readings = {"characters": marks}
    for name in _COUNTINGS:
        # Bytes would shift spans in most languages, which is too bold a guess without a quote.
        moved = _moved(text, marks, name) if name != _BYTES or any(mark.quote for mark in marks) else None
        if moved and moved not in readings.values():
            readings[name] = moved
    if len(readings) == 1:
        return marks
    misfits = {name: _misfit(text, reading) for name, reading in readings.items()}
    best = [name for name in readings if misfits[name] == min(misfits.values())]
    chosen = max(best, key=lambda name: warnings.habits[name])  # Earlier texts of the file break a tie.
    if len(best) > 1 and not warnings.habits[chosen]:
        cause = f"offsets may count {' or '.join(best)}"
        warnings.doubt(f"texts whose {cause}, read as the first", f"the {cause}, which a span's `text` would settle")
    else:
        warnings.habits[chosen] += 1
        warnings[f"texts whose offsets count {chosen}, which were converted"] += chosen != "characters"
    return readings[chosen]


def _is_inside_word(text: str, offset: int) -> bool:
    return offset > 0 and bool(_INSIDE_WORD.match(text, offset - 1))


def _looks_shifted(text: str, start: int, end: int) -> bool:
    """Either sign alone is common in real annotation. Both together come from editing the text afterwards."""
    if not 0 <= start < end <= len(text):
        return False
    is_early = text[start].isspace() and _is_inside_word(text, end)
    return is_early or (text[end - 1].isspace() and _is_inside_word(text, start))


def _essence(text: str) -> str:
    return normalize("NFC", "".join(text.split()))


def _blanked(text: str) -> str:
    return re.sub(r"\W", " ", text)


def _moved(text: str, marks: Sequence[Mark], counting: str) -> list[Mark] | None:
    """The marks if they were counted in this way; None if an offset would then fall inside a character."""
    starts, ends, drifts = [-1], [-1], [0]  # Of each stretch as the tool counts, and how far it is ahead after it.
    pattern, measure = _COUNTINGS[counting]
    for match in re.finditer(pattern, text):
        width = measure(stretch := match[0])
        starts.append(match.start() + drifts[-1])
        ends.append(starts[-1] + width)
        drifts.append(drifts[-1] + width - len(stretch))
    places = {}
    for offset in (offset for mark in marks for offset in chain(*mark.pieces)):
        passed = bisect_right(ends, offset)
        if passed < len(starts) and starts[passed] < offset:
            return None
        places[offset] = offset - drifts[passed - 1]
    return [replace(mark, pieces=[(places[start], places[end]) for start, end in mark.pieces]) for mark in marks]


def _misfit(text: str, marks: Sequence[Mark]) -> tuple[int, ...]:
    """Counts of the signs of wrong offsets, the gravest first."""
    pieces = [piece for mark in marks for piece in mark.pieces]
    inside = [(start, end) for start, end in pieces if 0 <= start < end <= len(text)]
    edges = (text[index] for start, end in inside for index in (start, end - 1))
    return (
        sum(mark.is_misquoted(text) for mark in marks),
        len(pieces) - len(inside),
        sum(_is_inside_word(text, offset) for offset in chain(*inside)),
        sum(category(edge)[0] not in "LMN" for edge in edges),
    )
