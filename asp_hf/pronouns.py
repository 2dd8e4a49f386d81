"""Rewrite a text with its pronouns resolved."""

from collections.abc import Mapping, Sequence
from typing import Any

import regex

Mention = Mapping[str, Any]

_PERSONAL = {"he", "him", "she", "her", "it", "they", "them"}
_POSSESSIVE = {"his", "hers", "its", "their", "theirs"}
# These stay: a name in their place would need another verb form, or read as another person.
_KEPT = regex.compile(r"(?i)i|me|my|mine|we|us|ours?|yours?|you|\w+sel(f|ves)|th(is|at|ese|ose|ere)|wh(o|om|ose|ich)")
# After the object `her` comes punctuation or a function word; after the possessive, a noun phrase.
_ENDS_OBJECT = regex.compile(
    r"\s*($|[^\w\s\"“]|(an?|the|that|this|some|and|but|or|to|in|on|at|by|for|from|with|as|if|up|out|about|into|again"
    r"|away|when|because|so|what|how|why|there|here|yesterday|today)\b)"
)
_CONTRACTION = regex.compile(r"['’](re|ve|ll|d)\b")
_DETERMINER = regex.compile(r"(The|An?|This|That|These|Those|His|Her|Its|Their|My|Our|Your|Some)\s")


def resolve_pronouns(text: str, clusters: Sequence[Sequence[Mention]]) -> str:
    """Replace each third-person pronoun with the first mention of its cluster that is no pronoun.

    Args:
        clusters: What `pipeline("asp-coref")(text)["clusters"]` returns.
    """
    changes = []
    for cluster in clusters:
        spans = sorted((mention["start"], mention["end"]) for mention in cluster)
        first, last = next((span for span in spans if not _is_pronoun(text[slice(*span)])), (0, 0))
        for start, end in spans if last else ():
            replaceable = text[start:end].lower() in _PERSONAL | _POSSESSIVE and not _CONTRACTION.match(text, end)
            if replaceable and not first <= start < last:
                changes.append((start, end, _in_place_of(text, start, end, text[first:last])))
    parts, position = [], 0
    for start, end, name in sorted(changes):
        parts += [text[position:start], name]
        position = end
    return "".join(parts) + text[position:]


def _is_pronoun(words: str) -> bool:
    return words.lower() in _PERSONAL | _POSSESSIVE or bool(_KEPT.fullmatch(words) and words != "US")


def _in_place_of(text: str, start: int, end: int, name: str) -> str:
    pronoun = text[start:end]
    name = " ".join(name.split()).removesuffix("'s").removesuffix("’s").rstrip()
    if pronoun[0].isupper():
        name = name[0].upper() + name[1:]
    elif _DETERMINER.match(name):
        name = name[0].lower() + name[1:]
    if pronoun.lower() in _POSSESSIVE or (pronoun.lower() == "her" and not _ENDS_OBJECT.match(text, end)):
        return name + ("'" if name.endswith("s") and pronoun.lower().startswith("their") else "'s")
    return name
