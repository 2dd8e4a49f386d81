"""Spans as one BIOES tag a word, and back."""

from collections.abc import Iterable, Sequence

from asp_hf.formats.tags import spans_from_tags
from asp_hf.processing.document import Document, Span


def to_tags(document: Document, spans: Iterable[Span]) -> list[str]:
    """Tag the document's words with flat spans that start and end on them."""
    firsts = {word.start: index for index, word in enumerate(document.words)}
    lasts = {word.end: index for index, word in enumerate(document.words)}
    tags = ["O"] * len(document.words)
    for span in spans:
        first, last = firsts[span.start], lasts[span.end]
        prefixes = "S" if first == last else "B" + "I" * (last - first - 1) + "E"
        tags[first : last + 1] = [f"{prefix}-{span.type}" for prefix in prefixes]
    return tags


def to_spans(document: Document, tags: Sequence[str]) -> list[Span]:
    words = document.words
    return [Span(words[start].start, words[end - 1].end, label) for start, end, label in spans_from_tags(tags)]
