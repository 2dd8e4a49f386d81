"""Spans as one tag a word: IOB1, IOB2, BIOES, BILOU, BMES, or bare types."""

import re
from collections.abc import Iterable, Sequence

from .tokenized import WordSpan, runs

_TAG = re.compile(r"O|[BIMELSU]-\S.*")
_MEANT_AS_TAG = re.compile(r"[BIMELSU]-|[BI](?:[_:.]|$)", re.IGNORECASE)


def is_tag(value: str) -> bool:
    return _TAG.fullmatch(value) is not None


def are_bare_labels(values: Iterable[str]) -> bool:
    """Whether these are types without prefixes, as in `O PER PER`, rather than tags, even mistyped ones."""
    labels = set(values) - {"O"}
    return bool(labels) and not any(map(_MEANT_AS_TAG.match, labels))


def spans_from_bare_labels(labels: Iterable[str]) -> list[WordSpan]:
    return runs([None if label in ("O", "_", "") else label for label in labels])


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
            spans.append(WordSpan(index, index + 1, label))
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
