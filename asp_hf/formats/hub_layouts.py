"""The layouts that datasets on the Hugging Face Hub use, besides SpERT's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from ..processing.document import DataError, Document
from .records import Record
from .tags import are_bare_labels, is_tag, spans_from_bare_labels, spans_from_tags
from .tokenized import Tokenized, WordSpan, speaker_name

TAG_KEYS = ("ner_tags", "tags", "labels")
_CONLL03_TAGS = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC", "B-MISC", "I-MISC")


def parse_tags(record: Record) -> Iterator[Document]:
    """`tokens` or `words`, with one tag each or none at all."""
    words = record.fields[record.first_present("tokens", "words") or "tokens"]
    key = record.first_present(*TAG_KEYS)
    tags = _named_tags(record, key) if key else ["O"] * len(words)
    if len(tags) != len(words):
        raise DataError(f"there are {len(words)} words but {len(tags)} tags")
    yield Tokenized([words], record.identifier("id"), _decode(tags)).to_document()


def parse_litbank(record: Record) -> Iterator[Document]:
    """`sentences` of words, and `coref_chains` of `[sentence, first word, last word]`."""
    sentences = record.fields["sentences"]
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
    if all(isinstance(tag, str) for tag in tags):
        return tags
    if key != "ner_tags" or not all(tag in range(len(_CONLL03_TAGS)) for tag in tags):
        raise DataError(f"the numbers in {key!r} have no names; store the tags as strings, or cast them to ClassLabel")
    record.warnings[f"records whose numbered tags were taken to mean {', '.join(_CONLL03_TAGS)}"] += 1
    return [_CONLL03_TAGS[tag] for tag in tags]


def _decode(tags: list[str]) -> list[WordSpan]:
    if are_bare_labels(tags):
        return spans_from_bare_labels(tags)
    for tag in tags:
        if not is_tag(tag):
            raise DataError(f"{tag!r} is not a tag such as O, B-PER or I-PER")
    return spans_from_tags(tags)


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
