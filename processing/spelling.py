"""The one place where the ways of typing a name are made alike: case, accents, hyphens, apostrophes and line breaks."""

import unicodedata

import regex

from .markup import without_markup

_BROKEN_WORD = regex.compile(r"\xad\s*|(?<=\p{L})[-‐]\h*\r?\n\s*(?=\p{Ll})")
_BROKEN_COMPOUND = regex.compile(r"(?<=\w[-‐])\h*\r?\n\s*")
_UNSPOKEN = regex.compile(r"[\u0300-\u036f\p{Cf}'’‘ʼ`]|(?<=\b\p{L})\.(?=\p{L}\b)")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:\.\d+)*[+#]*|[\p{So}\p{Sc}%]")
# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN = str.maketrans(dict(zip("łøđðħı", "loddhi", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th", "&": " and "})


def on_one_line(name: str) -> str:
    """The name as it is shown: without markup, and with the words that a line's end broke made whole."""
    whole = _BROKEN_COMPOUND.sub("", _BROKEN_WORD.sub("", without_markup(name)))
    return unicodedata.normalize("NFC", " ".join(whole.split()))


def plain_words(name: str) -> tuple[str, ...]:
    """The name as it is compared: `Renée O'Brien-Li` gives `renee`, `obrien` and `li`, and `U.S.` gives `us`."""
    folded = unicodedata.normalize("NFKD", on_one_line(name).replace("™", "").replace("®", "")).casefold()
    return tuple(_WORD.findall(_UNSPOKEN.sub("", folded).translate(_PLAIN)))
