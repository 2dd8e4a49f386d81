"""Cutting training data so that no model labels what it trained on."""

from collections.abc import Sequence

from ..processing.document import DataError, Document


def assign_folds(documents: Sequence[Document], count: int) -> list[int]:
    """The fold of each document, from 0 to `count - 1`.

    Copies of a text share a fold. Folds are consecutive stretches because neighbouring sentences share names and
    topics, which would make held-out labels better than those of test data.
    """
    ranks = {text: rank for rank, text in enumerate(dict.fromkeys(document.text for document in documents))}
    if not 2 <= count <= len(ranks):
        raise DataError(f"cannot cut {len(ranks)} distinct training texts into {count} folds; 2 is the least")
    return [ranks[document.text] * count // len(ranks) for document in documents]
