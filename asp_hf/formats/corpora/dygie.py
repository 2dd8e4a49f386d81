"""DyGIE JSON Lines: lists for each sentence, with inclusive word offsets into the whole document.

e2e-coref's files are the same layout with speakers, and CrossRE's are the same for a single sentence.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ...processing.document import DataError, Document, Relation
from ..records import Record, to_json
from ..splitting import split_into_words
from ..tokenized import Tokenized, WordSpan, speaker_name

HOLDS = frozenset({"ids", "entities", "relations", "clusters", "sentence breaks", "speakers"})
_DATASET = "default"  # DyGIE++ requires this name, and keeps a set of labels for each.


def recognises(record: Record) -> bool:
    return "sentences" in record.fields or "sentence" in record.fields


def parse(record: Record) -> Iterator[Document]:
    fields = record.fields
    if "subtoken_map" in fields:
        raise DataError("these sentences hold word pieces; give the file that they were made from")
    entities = [WordSpan(first, last + 1, label) for first, last, label, *_ in _flattened(record, "ner")]
    record.warnings["events skipped"] += len(_flattened(record, "events"))
    relations = _read_relations(record, entities)
    yield Tokenized(
        sentences=[record["sentence"]] if "sentence" in fields else record["sentences"],
        id=record.identifier("doc_key", "id"),
        entities=entities,
        relations=relations,
        clusters=[[WordSpan(first, last + 1) for first, last in cluster] for cluster in record.list_of("clusters")],
        speakers=[speaker_name(name) for name in _flattened(record, "speakers")],
    ).to_document()


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    for number, document in enumerate(documents):
        tokenized = split_into_words(document, lost)
        lost["which type of a doubly labelled span a relation means"] += _count_ambiguous(tokenized)
        key = f"document-{number}" if document.id is None else document.id
        yield to_json({"doc_key": key, "dataset": _DATASET} | _layers(tokenized)) + "\n"


def _flattened(record: Record, key: str) -> list[Any]:
    items = record.list_of(key)
    return items if "sentence" in record.fields else list(chain.from_iterable(items))


def _read_relations(record: Record, entities: list[WordSpan]) -> list[Relation]:
    """Without a key `ner`, the arguments are added to the entities, without a type."""
    indices = _first_entity_at(entities)
    relations = []
    for head_first, head_last, tail_first, tail_last, label, *_ in _flattened(record, "relations"):
        head, tail = (head_first, head_last), (tail_first, tail_last)
        for first, last in (head, tail):
            if (first, last) in indices:
                continue
            if record.first_present("ner"):
                raise DataError(f"a {label} relation names the words {first} to {last}, which are not an entity")
            indices[first, last] = len(entities)
            entities.append(WordSpan(first, last + 1))
        relations.append(Relation(indices[head], indices[tail], label))
    return relations


def _first_entity_at(entities: list[WordSpan]) -> dict[tuple[int, int], int]:
    """Relations name their arguments by offsets alone, so a span with two types stands for the first."""
    return {_inclusive(entity): index for index, entity in reversed(list(enumerate(entities)))}


def _count_ambiguous(document: Tokenized) -> int:
    entities, first = document.entities, _first_entity_at(document.entities)
    arguments = (entities[index] for link in document.relations for index in (link.head, link.tail))
    return sum(entities[first[_inclusive(argument)]] != argument for argument in arguments)


def _layers(document: Tokenized) -> dict[str, Any]:
    bounds = [_inclusive(entity) for entity in document.entities]
    entities = [(*_inclusive(entity), entity.type) for entity in document.entities]
    relations = [(*bounds[link.head], *bounds[link.tail], link.type) for link in document.relations]
    layers: dict[str, Any] = {
        "sentences": document.sentences,
        "ner": _by_sentence(entities, document.sentences),
        "relations": _by_sentence(relations, document.sentences),
        "clusters": [[_inclusive(mention) for mention in cluster] for cluster in document.clusters],
    }
    if any(document.speakers):
        names = (name or "-" for name in document.speakers)
        layers["speakers"] = [list(islice(names, len(sentence))) for sentence in document.sentences]
    return layers


def _by_sentence(items: Iterable[tuple[Any, ...]], sentences: list[list[str]]) -> list[list[tuple[Any, ...]]]:
    """Group items by the sentence of the word offset that they start with."""
    groups: list[list[tuple[Any, ...]]] = [[] for _ in sentences]
    group_of_word = [group for group, sentence in zip(groups, sentences, strict=True) for _ in sentence]
    for item in items:
        group_of_word[item[0]].append(item)
    return groups


def _inclusive(span: WordSpan) -> tuple[int, int]:
    return span.start, span.end - 1
