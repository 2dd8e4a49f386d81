"""Keeps a user's text from acting on the page or the terminal that shows it."""

import re

_LINE_BREAK = re.compile(r"\r\n?|[\x85\u2028\u2029]")
# Control characters, the overrides and isolates that would reorder our labels, and surrogates, which have no encoding.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with one kind of line break, and a visible stand-in for every other control character but tab."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
