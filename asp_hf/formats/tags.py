"""Spans as one tag a word: IOB1, IOB2, BIOES, BILOU and BMES."""

import re
from collections.abc import Iterable

from .tokenized import WordSpan

_TAG = re.compile(r"O|[BIMELSU]-\S.*")


def is_tag(value: str) -> bool:
    return _TAG.fullmatch(value) is not None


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
