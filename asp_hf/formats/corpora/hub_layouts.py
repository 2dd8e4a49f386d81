"""The layouts that datasets on the Hugging Face Hub use, besides SpERT's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from ...processing.document import DataError, Document, Relation
from ..records import Record
from ..tags import STANDARD, are_bare_labels, find_spelling, spans_from_bare_labels
from ..tokenized import Tokenized, WordSpan, speaker_name

_USUAL_TAG_KEYS = ("ner_tags", "tags", "labels")
_OTHER_TAG_KEYS = ("ner", "ner_labels", "label", "tag", "bio", "iob", "entities")
TAG_KEYS = {*_USUAL_TAG_KEYS, *_OTHER_TAG_KEYS}


def recognises_tags(record: Record) -> bool:
    has_words = record.first_present("tokens") or isinstance(record.first_item("words"), str)
    is_aside = record.fields.get("tokens") and not isinstance(record.first_item("tokens"), str)
    return bool(has_words) and not ("text" in record.fields and is_aside)


def recognises_gliner(record: Record) -> bool:
    return "tokenized_text" in record.fields


def recognises_litbank(record: Record) -> bool:
    return "coref_chains" in record.fields


def recognises_ontonotes(record: Record) -> bool:
    return isinstance(record.fields.get("sentences"), Mapping) or isinstance(record.first_item("sentences"), Mapping)


def tag_key(record: Record) -> str | None:
    """The key of the tags. Under a less usual name, only a list of strings counts."""
    others = (key for key in _OTHER_TAG_KEYS if isinstance(record.first_item(key), str))
    return record.first_present(*_USUAL_TAG_KEYS) or next(others, None)


def parse_tags(record: Record) -> Iterator[Document]:
    """`tokens` or `words`, with one tag each or none at all."""
    words = record[record.first_present("tokens", "words") or "tokens"]
    key = tag_key(record)
    tags = _named_tags(record, key) if key else ["O"] * len(words)
    if len(tags) != len(words):
        raise DataError(f"there are {len(words)} words but {len(tags)} tags")
    yield Tokenized([words], record.identifier("id"), _decode(tags)).to_document()


def parse_gliner(record: Record) -> Iterator[Document]:
    """`tokenized_text`, `ner` of `[first word, last word, label]`, and `relations` of `[head, tail, label]`."""
    entities = [WordSpan(first, last + 1, label) for first, last, label in record.list_of("ner")]
    links = record.list_of("relations") if isinstance(record.first_item("relations"), list | tuple) else []
    relations = [Relation(head, tail, label) for head, tail, label in links]
    yield Tokenized([record["tokenized_text"]], record.identifier("id"), entities, relations).to_document()


def parse_litbank(record: Record) -> Iterator[Document]:
    """`sentences` of words, and `coref_chains` of `[sentence, first word, last word]`."""
    sentences = record["sentences"]
    bounds = dict(enumerate(_sentence_bounds(sentences)))
    clusters = []
    for chain in record.list_of("coref_chains"):
        if unknown := [sentence for sentence, _, _ in chain if sentence not in bounds]:
            raise DataError(f"a mention names sentence {unknown[0]}, but there are {len(sentences)}")
        clusters.append([_mention(bounds[sentence], first, last) for sentence, first, last in chain])
    yield Tokenized(sentences, record.identifier("doc_name", "id"), clusters=clusters).to_document()


def parse_ontonotes(record: Record) -> Iterator[Document]:
    """`sentences` with `part_id`, `words`, `speaker` and `coref_spans`. Each part is a document."""
    name = record.identifier("document_id", "id")
    for part, sentences in groupby(record.list_of("sentences"), key=lambda sentence: sentence.get("part_id", 0)):
        document = _ontonotes_part(list(sentences))
        document.id = name and f"{name}_{part}"
        yield document.to_document()


def _named_tags(record: Record, key: str) -> list[str]:
    tags = record.list_of(key)
    if not all(isinstance(tag, str) and not tag.isdigit() for tag in tags):
        raise DataError(f"the numbers in {key!r} have no names; store the tags' names, or cast them to ClassLabel")
    return tags


def _decode(tags: list[str]) -> list[WordSpan]:
    spelling = find_spelling(tags)
    if spelling is None and are_bare_labels(tags):
        return spans_from_bare_labels(tags)
    spelling = spelling or STANDARD
    for tag in tags:
        if not spelling.standard(tag):
            raise DataError(f"{tag!r} is not a tag such as O, {spelling.example}")
    return spelling.decode(tags)


def _ontonotes_part(sentences: list[Mapping[str, Any]]) -> Tokenized:
    document = Tokenized([sentence["words"] for sentence in sentences])
    clusters = defaultdict(list)
    for sentence, bounds in zip(sentences, _sentence_bounds(document.sentences), strict=True):
        document.speakers += [speaker_name(sentence.get("speaker"))] * len(bounds)
        for cluster, first, last in sentence["coref_spans"]:
            clusters[cluster].append(_mention(bounds, first, last))
    document.clusters = [sorted(cluster) for cluster in clusters.values()]
    return document


def _sentence_bounds(sentences: list[list[str]]) -> Iterator[range]:
    start = 0
    for sentence in sentences:
        yield range(start, start + len(sentence))
        start += len(sentence)


def _mention(sentence: range, first: int, last: int) -> WordSpan:
    if first < 0 or last >= len(sentence):
        raise DataError(f"the mention of words {first} to {last} lies outside its sentence of {len(sentence)} words")
    return WordSpan(sentence.start + first, sentence.start + last + 1)
