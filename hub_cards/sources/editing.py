"""New documents from old ones, whose labels stay true."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from asp_hf import Document, Relation, Span


def from_words(
    words: Sequence[str], entities: Iterable[tuple[int, int, str | None]], relations: Iterable[Relation] = ()
) -> Document:
    """A plain text of these words. Each entity is its first word, the word after its last, and its type."""
    split = Document.from_words([words])
    spans = [Span(split.words[first].start, split.words[stop - 1].end, label) for first, stop, label in entities]
    return Document(split.text, entities=spans, relations=list(relations))


def in_words(label: str) -> str:
    """`SportsManager` and `sports_manager` both read `sports manager`."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", label).lower().split())


def retype(document: Document, new_type: Callable[[str], str]) -> Document:
    """The text and its renamed entities, without the marks of words and sentences."""
    entities = [replace(span, type=new_type(span.type or "")) for span in document.entities]
    return Document(document.text, entities=entities, relations=document.relations)


def relabel(documents: Iterable[Document], labels: Mapping[str, str]) -> Iterator[Document]:
    """Keep only the entities and relations whose types have a new label."""
    for document in documents:
        kept = document.keep_entities(lambda span: span.type in labels)
        yield replace(
            kept,
            entities=[replace(span, type=labels[span.type or ""]) for span in kept.entities],
            relations=[replace(link, type=labels[link.type]) for link in kept.relations if link.type in labels],
        )


def recase(document: Document, case: Callable[[str], str]) -> Document:
    """A text that would grow, as `ß` does in capitals, stays as it is, because its offsets would move."""
    text = case(document.text)
    return replace(document, text=text) if len(text) == len(document.text) else document


def join(parts: Sequence[Document]) -> Document:
    """One document of the parts' texts, entities and relations, with a space between texts."""
    whole = Document(" ".join(part.text for part in parts), links_only=any(part.links_only for part in parts))
    offset = 0
    for part in parts:
        known = len(whole.entities)
        whole.relations += [Relation(known + link.head, known + link.tail, link.type) for link in part.relations]
        whole.entities += moved(part.entities, offset)
        whole.words += moved(part.words, offset)
        whole.sentences += moved(part.sentences, offset)
        offset += len(part.text) + 1
    return whole


def excerpt(document: Document, first: int, stop: int) -> Document:
    """The sentences from `first` to before `stop`, with the entities and mentions in them."""
    sentences = document.sentences[first:stop]
    start, end = sentences[0].start, sentences[-1].end

    def inside(spans: Iterable[Span]) -> list[Span]:
        return moved((span for span in spans if start <= span.start and span.end <= end), -start)

    return Document(
        document.text[start:end],
        entities=inside(document.entities),
        clusters=[cluster for cluster in map(inside, document.clusters) if cluster],
        words=inside(document.words),
        sentences=inside(sentences),
        scheme=document.scheme,
    )


def excerpts(documents: Iterable[Document], sizes: Sequence[int], share: float, random: Random) -> Iterator[Document]:
    """Cut the documents into runs of so many sentences, and keep a share of those."""
    for document in documents:
        first = 0
        while first < len(document.sentences):
            stop = first + random.choice(sizes)
            if random.random() < share:
                yield excerpt(document, first, stop)
            first = stop


def moved(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(span.start + offset, span.end + offset, span.type) for span in spans]
