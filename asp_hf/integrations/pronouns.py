"""Rewrite a text with its pronouns resolved."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from ..processing.words import find_sentence_ends

Mention = Mapping[str, Any]
Clusters = Sequence[Sequence[Mention]]
Offsets = tuple[int, int]

_GENDERS = {
    **dict.fromkeys(["he", "him", "his"], "male"),
    **dict.fromkeys(["she", "her", "hers"], "female"),
    **dict.fromkeys(["it", "its", "they", "them", "their", "theirs"], "neither"),  # A company is `it` and `they`.
}
_TITLE = regex.compile(r"(?:(?P<male>Mr|Sir)|(?P<female>Mrs|Ms|Miss|Lady|Dame))\.?(?: \p{Lu}[\p{L}.-]*)+")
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


class _Change(NamedTuple):
    start: int
    end: int
    name: str


def resolve_pronouns(
    text: str,
    clusters: Clusters,
    *,
    threshold: float = 0.0,
    once_per_sentence: bool = False,
    return_offsets: bool = False,
) -> Any:
    """Replace each third-person pronoun with the first mention of its cluster that is no pronoun.

    A pronoun that disagrees with its cluster stays, such as `She` after `Mr. Berg` or after `He`.

    Args:
        clusters: What `pipeline("asp-coref")(text)["clusters"]` returns.
        threshold: The least score of a pronoun that is replaced. A mention without a score counts as certain.
        once_per_sentence: Whether a pronoun stays where its sentence already has the name.
        return_offsets: Whether to return also, for each character of the result, the `(start, end)` in `text` that
            it stands for. Each character of a name that was put in stands for the whole pronoun.
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability, from 0 to 1, not {threshold}.")
    sentence_ends = find_sentence_ends(text) if once_per_sentence else None
    changes = sorted(change for cluster in clusters for change in _changes(text, cluster, threshold, sentence_ends))
    parts: list[str] = []
    offsets: list[Offsets] = []
    position = 0
    for start, end, name in [*changes, _Change(len(text), len(text), "")]:
        if start >= position:  # A pronoun in two clusters is replaced once.
            parts += [text[position:start], name]
            if return_offsets:
                offsets += [*pairwise(range(position, start + 1)), *[(start, end)] * len(name)]
            position = end
    return ("".join(parts), offsets) if return_offsets else "".join(parts)


def _changes(
    text: str, cluster: Sequence[Mention], threshold: float, sentence_ends: Sequence[int] | None
) -> Iterator[_Change]:
    words = {span: text[slice(*span)] for span in sorted(map(_offsets, cluster))}
    names = {span: _bare(name) for span, name in words.items() if not _is_pronoun(name) and _bare(name)}
    if not names:
        return
    (first, last), name = next(iter(names.items()))
    likely = sorted(_offsets(mention) for mention in cluster if _score(mention) >= threshold)
    pronouns = _agreeing(name, {span: words[span].lower() for span in likely})
    spans = [(start, end) for start, end in pronouns if not first <= start < last and not _CONTRACTION.match(text, end)]
    if sentence_ends is not None:
        # `Norton` names `Emperor Norton`, whereas `the old man` does not.
        naming = [span for span, other in names.items() if set(other.lower().split()) <= set(name.lower().split())]
        spans = _first_in_unnamed_sentences(spans, naming, sentence_ends)
    yield from (_Change(start, end, _in_place_of(text, start, end, name)) for start, end in spans)


def _agreeing(name: str, mentions: Mapping[Offsets, str]) -> list[Offsets]:
    """The pronouns that have the gender of the name's title, or else that of the first of them."""
    genders = {span: _GENDERS[words] for span, words in mentions.items() if words in _GENDERS}
    title = _TITLE.fullmatch(name)
    gender = title.lastgroup if title else next(iter(genders.values()), None)
    return [span for span in genders if genders[span] == gender]


def _first_in_unnamed_sentences(
    pronouns: Sequence[Offsets], names: Sequence[Offsets], sentence_ends: Sequence[int]
) -> list[Offsets]:
    named = {bisect_right(sentence_ends, start) for start, _ in names}
    firsts = {bisect_right(sentence_ends, start): (start, end) for start, end in reversed(pronouns)}
    return [span for sentence, span in firsts.items() if sentence not in named]


def _offsets(mention: Mention) -> Offsets:
    return mention["start"], mention["end"]


def _score(mention: Mention) -> float:
    return 1.0 if mention.get("score") is None else mention["score"]


def _bare(name: str) -> str:
    return " ".join(name.split()).removesuffix("'s").removesuffix("’s").rstrip()


def _is_pronoun(words: str) -> bool:
    return words.lower() in _GENDERS or bool(_KEPT.fullmatch(words) and words != "US")


def _in_place_of(text: str, start: int, end: int, name: str) -> str:
    pronoun = text[start:end]
    if pronoun[0].isupper():
        name = name[0].upper() + name[1:]
    elif _DETERMINER.match(name):
        name = name[0].lower() + name[1:]
    if pronoun.lower() in _POSSESSIVE or (pronoun.lower() == "her" and not _ENDS_OBJECT.match(text, end)):
        return name + ("'" if name.endswith("s") and pronoun.lower().startswith("their") else "'s")
    return name
