"""Keeps a user's text from acting on the page or the terminal that shows it."""

import re

_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# Control characters, the overrides that make words read backwards, and surrogates, which have no encoding.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_EMBEDDING = re.compile(r"[\u202a-\u202c\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with one kind of line break, and a visible stand-in for every other control character but tab."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", _LINE_BREAK.sub("\n", text))


def without_embeddings(text: str) -> str:
    """The text without the invisible brackets that set a direction. Cut from its partner, one reorders what follows."""
    return _EMBEDDING.sub("", text)


def one_line(text: str) -> str:
    return " ".join(without_embeddings(printable(text)).split())
