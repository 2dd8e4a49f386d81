"""Setting each gold document beside its prediction, and refusing files that do not belong together."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse, zip_longest
from unicodedata import category

from ..processing.document import Document, Span

_EXCERPT_LENGTH = 30


def pair_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> Iterator[tuple[Document, Document]]:
    """Pair documents by position, with the offsets of both referring to the gold text and their spans trimmed."""
    for count, (truth, guess) in enumerate(zip_longest(gold, predicted)):
        if guess is None:
            raise truth.error(f"gold document {count + 1} has no prediction; there are only {count}")
        if truth is None:
            raise guess.error(f"prediction {count + 1} has no gold document; there are only {count}")
        truth, guess = _trimmed(truth), _trimmed(guess)
        yield truth, guess if truth.text == guess.text else _moved_onto(truth, guess, _align(truth, guess, count + 1))


def _trimmed(document: Document) -> Document:
    """The spans as training sees them: without white space or invisible characters at their edges."""

    def is_blank(index: int) -> bool:
        return document.text[index].isspace() or category(document.text[index]).startswith("C")

    def trim(span: Span) -> Span:
        start = next(filterfalse(is_blank, range(span.start, span.end)), span.end)
        end = next(filterfalse(is_blank, reversed(range(start, span.end))), start - 1) + 1
        return replace(span, start=start, end=end)

    def is_visible(span: Span) -> bool:
        return not all(map(is_blank, range(span.start, span.end)))

    if not any(is_blank(span.start) or is_blank(span.end - 1) for span in document.entities + document.mentions):
        return document
    kept = document.keep_entities(is_visible)
    # The CoNLL scorer knows a mention by its place alone, so one over a placeholder of blanks still counts.
    clusters = [[trim(span) if is_visible(span) else span for span in cluster] for cluster in document.clusters]
    return replace(kept, entities=list(map(trim, kept.entities)), clusters=clusters)


def _align(gold: Document, predicted: Document, number: int) -> list[tuple[Span, Span]]:
    """The pieces of the predicted text, each with its place in a gold text that is spelt differently."""
    if "".join(gold.text.split()) == "".join(predicted.text.split()):
        # Formats that store words do not keep the spacing.
        return list(zip(_visible_characters(predicted), _visible_characters(gold), strict=True))
    if gold.id is not None and gold.id == predicted.id and len(gold.words) == len(predicted.words) > 0:
        # The CoNLL scorers go by document name and word position, so responses need not repeat the words.
        return list(zip(predicted.words, gold.words, strict=True))
    raise predicted.error(_describe_difference(gold, predicted, number))


def _visible_characters(document: Document) -> list[Span]:
    return [Span(index, index + 1) for index, character in enumerate(document.text) if not character.isspace()]


def _moved_onto(gold: Document, predicted: Document, alignment: list[tuple[Span, Span]]) -> Document:
    starts = {old.start: new.start for old, new in alignment}
    ends = {old.end: new.end for old, new in alignment}

    def move(span: Span) -> Span:
        if span.start not in starts or span.end not in ends:
            raise predicted.error(
                f"the span {span.start}-{span.end} has no counterpart in the gold text, which differs"
            )
        return replace(span, start=starts[span.start], end=ends[span.end])

    return replace(
        gold,
        entities=[move(entity) for entity in predicted.entities],
        relations=predicted.relations,
        events=predicted.events,
        clusters=[[move(mention) for mention in cluster] for cluster in predicted.clusters],
    )


def _describe_difference(gold: Document, predicted: Document, number: int) -> str:
    characters = enumerate(zip_longest(gold.text, predicted.text))
    start = next(index for index, (left, right) in characters if left != right)
    expected, found = (document.text[start : start + _EXCERPT_LENGTH] for document in (gold, predicted))
    where = gold.source or f"gold document {number}"
    return f"the text differs from that of {where}: at character {start} it has {found!r} instead of {expected!r}"
