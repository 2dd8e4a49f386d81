"""Setting each gold document beside its prediction, and refusing files that do not belong together."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from ..processing.document import Document, Span

_EXCERPT_LENGTH = 30


def pair_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> Iterator[tuple[Document, Document]]:
    """Pair documents by position, with the offsets of both referring to the gold text."""
    for count, (truth, guess) in enumerate(zip_longest(gold, predicted)):
        if guess is None:
            raise truth.error(f"gold document {count + 1} has no prediction; there are only {count}")
        if truth is None:
            raise guess.error(f"prediction {count + 1} has no gold document; there are only {count}")
        if truth.text == guess.text:
            yield truth, guess
        elif truth.id is not None and truth.id == guess.id and len(truth.words) == len(guess.words) > 0:
            # The CoNLL scorers go by document name and word position, so responses need not repeat the words.
            yield truth, _moved_onto(truth, guess)
        else:
            raise guess.error(_describe_difference(truth, guess, count + 1))


def _moved_onto(gold: Document, predicted: Document) -> Document:
    words = list(zip(predicted.words, gold.words, strict=True))
    starts = {old.start: new.start for old, new in words}
    ends = {old.end: new.end for old, new in words}

    def move(span: Span) -> Span:
        if span.start not in starts or span.end not in ends:
            raise predicted.error(f"the text is not the gold text, and the span {span.start}-{span.end} cuts a word")
        return replace(span, start=starts[span.start], end=ends[span.end])

    return replace(
        gold,
        entities=[move(entity) for entity in predicted.entities],
        relations=predicted.relations,
        clusters=[[move(mention) for mention in cluster] for cluster in predicted.clusters],
    )


def _describe_difference(gold: Document, predicted: Document, number: int) -> str:
    characters = enumerate(zip_longest(gold.text, predicted.text))
    start = next(index for index, (left, right) in characters if left != right)
    expected, found = (document.text[start : start + _EXCERPT_LENGTH] for document in (gold, predicted))
    where = gold.source or f"gold document {number}"
    return f"the text differs from that of {where}: at character {start} it has {found!r} instead of {expected!r}"
