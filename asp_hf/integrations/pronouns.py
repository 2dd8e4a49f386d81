"""Rewrite a text with its pronouns resolved."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import regex

from ..processing.english_lexicon import GENDER_OF_PRONOUN, PRONOUNS
from ..processing.english_names import INDEFINITE, best_spelling, differ, name_in, read_name
from ..processing.english_pronouns import in_place_of
from ..processing.spelling import on_one_line
from ..processing.words import find_sentence_ends

Mention = Mapping[str, Any]
Clusters = Sequence[Sequence[Mention]]
Offsets = tuple[int, int]

# Other pronouns stay: a name in their place would need another verb form, or read as another person.
_GENDERS = {word: gender for word, gender in GENDER_OF_PRONOUN.items() if not word.endswith("self")}
_GENDERS |= dict.fromkeys(["it", "its", "they", "them", "their", "theirs"], "neither")  # A company is `it` and `they`.
_CONTRACTION = regex.compile(r"['’](re|ve|ll|d)\b")
_ASIDE = regex.compile(r" ?[,(].*| (?:who|whom|whose|which|that) .*| ?['’]s$")
_LIST = regex.compile(r"[^,(]+(?:, \p{Lu}[^,(]*)+,? and \p{Lu}[^,(]*")
_LONGEST_DESCRIPTION = 8  # Words.


class _Change(NamedTuple):
    start: int
    end: int
    name: str


def resolve_pronouns(
    text: str,
    clusters: Clusters,
    *,
    threshold: float = 0.8,
    once_per_sentence: bool = False,
    return_offsets: bool = False,
) -> Any:
    """Replace each third-person pronoun with the name of its cluster, or else with its first short description.

    A pronoun stays if it is doubtful or disagrees with its cluster, such as `She` after `Mr. Berg` or after `He`.

    Args:
        clusters: What `pipeline("asp-coref")(text)["clusters"]` returns.
        threshold: The least score of a pronoun that is replaced, and of each mention between it and the name before
            it. A mention without a score counts as certain.
        once_per_sentence: Whether a pronoun stays where its sentence already has the name.
        return_offsets: Whether to return also, for each character of the result, the `(start, end)` in `text` that
            it stands for. Each character of a name that was put in stands for the whole pronoun.
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability, from 0 to 1, not {threshold}.")
    ends = find_sentence_ends(text)
    changes = sorted(
        each for cluster in clusters for each in _changes(text, cluster, threshold, ends, once_per_sentence)
    )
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
    text: str, cluster: Sequence[Mention], threshold: float, sentence_ends: Sequence[int], once_per_sentence: bool
) -> Iterator[_Change]:
    scores = {(each["start"], each["end"]): 1.0 if each.get("score") is None else each["score"] for each in cluster}
    words = {span: on_one_line(text[slice(*span)]) for span in sorted(scores)}
    heads = {span: head for span, mention in words.items() if (head := _head(mention))}
    names = {span: head for span, head in heads.items() if name_in(head)} or dict(islice(heads.items(), 1))
    if not names:
        return
    name = best_spelling(Counter(names.values()))
    sure = _sure(scores, names, threshold, sentence_ends)
    pronouns = _agreeing(name, {span: words[span].lower() for span in sure})
    spans = [(start, end) for start, end in pronouns if not _CONTRACTION.match(text, end)]
    if once_per_sentence:
        # `Norton` names `Emperor Norton`, whereas `the old man` does not.
        naming = [span for span, other in heads.items() if set(other.lower().split()) <= set(name.lower().split())]
        spans = _first_in_unnamed_sentences(spans, naming, sentence_ends)
    yield from (_Change(start, end, in_place_of(text, start, end, name)) for start, end in spans)


def _sure(
    scores: Mapping[Offsets, float], names: Collection[Offsets], threshold: float, sentence_ends: Sequence[int]
) -> Iterator[Offsets]:
    """A score says that a mention belongs with the earlier ones, so one doubt puts all in doubt until the next name.

    The model is mostly wrong about pronouns in the sentences before the first name.
    """
    first_sentence, is_sure, end_of_name = bisect_right(sentence_ends, min(names)[0]), True, 0
    for span in sorted(scores):
        if span in names:
            is_sure, end_of_name = True, span[1]
        elif span[0] >= end_of_name and bisect_right(sentence_ends, span[0]) >= first_sentence:
            is_sure = is_sure and scores[span] >= threshold
            yield from [span] if is_sure else []


def _head(mention: str) -> str:
    """`Ana Lima` of `Ana Lima, the mayor`, and `the mill` of `a mill that burnt`. Empty if nothing short names it."""
    if _LIST.fullmatch(mention):
        return mention
    if name := name_in(mention):
        return f"the {name}" if mention.lower().startswith(f"the {name.lower()}") else name
    head = INDEFINITE.sub("the ", _ASIDE.sub("", mention))
    return "" if head.lower() in PRONOUNS or len(head.split()) > _LONGEST_DESCRIPTION else head


def _agreeing(name: str, mentions: Mapping[Offsets, str]) -> list[Offsets]:
    """The pronouns that fit the name, and have the gender of the first that does. `Victoria` may be a place."""
    read = read_name(name, None if name_in(name) else False)
    genders = {span: _GENDERS[words] for span, words in mentions.items() if words in _GENDERS}
    fitting = (
        each for each in genders.values() if not differ(each, read.gender) or (each == "neither" and not read.title)
    )
    gender = next(fitting, None)
    return [span for span in genders if genders[span] == gender]


def _first_in_unnamed_sentences(
    pronouns: Sequence[Offsets], names: Sequence[Offsets], sentence_ends: Sequence[int]
) -> list[Offsets]:
    named = {bisect_right(sentence_ends, start) for start, _ in names}
    firsts = {bisect_right(sentence_ends, start): (start, end) for start, end in reversed(pronouns)}
    return [span for sentence, span in firsts.items() if sentence not in named]
