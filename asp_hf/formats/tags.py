"""Spans as one tag a word: IOB1, IOB2, BIOES, BILOU, BMES, or bare types."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .tokenized import WordSpan, runs

_TAG = re.compile(r"O|[BIMELSU]-\S.*")
_MEANT_AS_TAG = re.compile(r"[BIMELSU]-|[BI](?:[_:.]|$)", re.IGNORECASE)
OUTSIDE = ("O", "o", "")


@dataclass(frozen=True)
class Spelling:
    """A way to write tags."""

    example: str
    pattern: re.Pattern[str]

    def standard(self, value: str) -> str | None:
        """The tag as `O` or `B-PER`, or None if it is not a tag in this spelling."""
        if value in OUTSIDE:
            return "O"
        match = self.pattern.fullmatch(value)
        return match and f"{match['prefix'].upper()}-{match['type']}"

    def decode(self, values: Iterable[str]) -> list[WordSpan]:
        return spans_from_tags(self.standard(value) or "O" for value in values)


STANDARD = Spelling("B-PER or I-PER", re.compile(r"(?P<prefix>[BIMELSU])-(?P<type>\S.*)"))
_SPELLINGS = (
    STANDARD,
    Spelling("b-per or i-per", re.compile(r"(?i)(?P<prefix>[BIMELSU])-(?P<type>\S.*)")),
    Spelling("B_PER or I_PER", re.compile(r"(?P<prefix>[BIMELSU])[_:](?P<type>\S.*)")),
    Spelling("PER-B or PER-I", re.compile(r"(?i)(?P<type>\S.*)[-_](?P<prefix>[BIMELSU])")),
    Spelling("B or I", re.compile(r"(?P<prefix>[BIES])(?P<type>)")),
)


def find_spelling(values: Iterable[str]) -> Spelling | None:
    """The spelling of most of the values. Not of all, so that a mistyped tag is reported instead of hiding the rest."""
    counts = Counter(value for value in values if value not in OUTSIDE)
    matched = {each: sum(times for value, times in counts.items() if each.standard(value)) for each in _SPELLINGS}
    best = max(matched, key=matched.__getitem__)
    return best if matched[best] * 2 >= counts.total() else None


def is_tag(value: str) -> bool:
    return _TAG.fullmatch(value) is not None


def are_bare_labels(values: Iterable[str]) -> bool:
    """Whether these are types without prefixes, as in `O PER PER`, rather than tags, even mistyped ones."""
    labels = set(values) - set(OUTSIDE)
    return bool(labels) and not any(map(_MEANT_AS_TAG.match, labels))


def spans_from_bare_labels(labels: Iterable[str]) -> list[WordSpan]:
    return runs([None if label in (*OUTSIDE, "_", "-") else label for label in labels])


def spans_from_tags(tags: Iterable[str]) -> list[WordSpan]:
    """Decode as `conlleval` does: a tag that cannot continue the span before it starts one.

    This one rule covers every scheme, so the scheme never has to be named.
    """
    spans: list[WordSpan] = []
    open_label = None
    for index, tag in enumerate(tags):
        prefix, label = tag[0], tag[2:]
        if prefix in "IMEL" and label == open_label:
            spans[-1] = spans[-1]._replace(end=index + 1)
        elif prefix != "O":
            spans.append(WordSpan(index, index + 1, label or None))
        open_label = label if prefix in "BIM" else None
    return spans


def tags_from_spans(spans: Sequence[WordSpan], length: int) -> list[list[str]]:
    """IOB2 tags for `length` words, in as many layers as it takes to keep overlapping spans apart, outermost first."""
    layers = [["O"] * length]
    for start, end, label in sorted(spans, key=lambda span: (span.start, -span.end)):
        # Every span placed so far starts no later, so a layer that is free here is free from here on.
        layer = next((layer for layer in layers if layer[start] == "O"), None)
        if layer is None:
            layers.append(layer := ["O"] * length)
        layer[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return layers
