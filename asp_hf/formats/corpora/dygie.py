"""DyGIE JSON Lines: lists for each sentence, with inclusive word offsets into the whole document.

e2e-coref's files are the same layout with speakers, and CrossRE's are the same for a single sentence.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ...processing.document import Argument, DataError, Document, Event, Relation
from ..records import Record, to_json
from ..splitting import split_into_words
from ..tokenized import Tokenized, WordSpan, speaker_name

HOLDS = frozenset({"ids", "entities", "relations", "events", "clusters", "sentence breaks", "speakers"})
_DATASET = "default"  # DyGIE++ requires this name, and keeps a set of labels for each.


def recognises(record: Record) -> bool:
    return "sentences" in record.fields or "sentence" in record.fields


def parse(record: Record) -> Iterator[Document]:
    fields = record.fields
    if "subtoken_map" in fields:
        raise DataError("these sentences hold word pieces; give the file that they were made from")
    entities = [WordSpan(first, last + 1, label) for first, last, label, *_ in _flattened(record, "ner")]
    relations, events = _read_relations(record, entities), _read_events(record, entities)
    yield Tokenized(
        sentences=[record["sentence"]] if "sentence" in fields else record["sentences"],
        id=record.identifier("doc_key", "id"),
        entities=entities,
        relations=relations,
        events=events,
        clusters=[[WordSpan(first, last + 1) for first, last in cluster] for cluster in record.list_of("clusters")],
        speakers=[speaker_name(name) for name in _flattened(record, "speakers")],
    ).to_document()


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    for number, document in enumerate(documents):
        tokenized = split_into_words(document, lost)
        lost["which type of a doubly labelled span a relation means"] += _count_ambiguous(tokenized)
        events = _event_lists(tokenized, lost)
        key = f"document-{number}" if document.id is None else document.id
        yield to_json({"doc_key": key, "dataset": _DATASET} | _layers(tokenized) | events) + "\n"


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


def _read_events(record: Record, entities: list[WordSpan]) -> list[Event]:
    """Triggers are added to the entities, as is each argument that `ner` lacks. One on a trigger is that event."""
    listed, indices = _flattened(record, "events"), _first_entity_at(entities)
    # DyGIE++ gives a trigger one word. Its forks give a first and a last.
    spans = [WordSpan(trigger[0], trigger[-2] + 1, trigger[-1]) for trigger, *_ in listed]
    entities += [span for span in dict.fromkeys(spans) if span not in entities]
    triggers, inner = [entities.index(span) for span in spans], _first_entity_at(spans)

    def argument(first: int, last: int, role: str, *_: Any) -> Argument:
        if (first, last) not in indices:
            if (first, last) in inner:
                return Argument(role, triggers[inner[first, last]], inner[first, last])
            indices[first, last] = len(entities)
            entities.append(WordSpan(first, last + 1))
        return Argument(role, indices[first, last])

    pairs = zip(listed, triggers, strict=True)
    return [Event(head[-1], trigger, [argument(*each) for each in roles]) for (head, *roles), trigger in pairs]


def _event_lists(document: Tokenized, lost: Counter[str]) -> dict[str, Any]:
    """An event without a trigger has no place here. A document without events gets no key for them."""
    bounds, rows = [_inclusive(entity) for entity in document.entities], []
    first_at = _first_entity_at([document.entities[e.trigger] for e in document.events if e.trigger is not None])
    numbers = [number for number, event in enumerate(document.events) if event.trigger is not None]
    lost["events without a trigger"] += len(document.events) - len(numbers)
    for event in (document.events[number] for number in numbers):
        first, last = bounds[event.entities[0]]
        trigger = (first, event.type) if first == last else (first, last, event.type)
        rows.append((first, [trigger, *((*bounds[each.entity], each.role) for each in event.arguments)]))
        nested = (each for each in event.arguments if each.event is not None)
        lost["which event of a shared trigger a role means"] += sum(
            each.event != numbers[first_at[bounds[each.entity]]] for each in nested
        )
    groups = _by_sentence(rows, document.sentences)
    return {"events": [[event for _, event in group] for group in groups]} if rows else {}


def _first_entity_at(entities: list[WordSpan]) -> dict[tuple[int, int], int]:
    """Relations name their arguments by offsets alone, so a span with two types stands for the first."""
    return {_inclusive(entity): index for index, entity in reversed(list(enumerate(entities)))}


def _count_ambiguous(document: Tokenized) -> int:
    entities, first = document.entities, _first_entity_at(document.entities)
    arguments = (entities[index] for link in document.relations for index in (link.head, link.tail))
    return sum(entities[first[_inclusive(argument)]] != argument for argument in arguments)


def _layers(document: Tokenized) -> dict[str, Any]:
    bounds = [_inclusive(entity) for entity in document.entities]
    # What only events use, and what reading them brings back, is no part of `ner`.
    implied = {event.trigger for event in document.events if _names(event, document.entities)}
    implied |= {a.entity for event in document.events for a in event.arguments if not document.entities[a.entity].type}
    implied -= {index for link in document.relations for index in (link.head, link.tail)}
    implied -= {index for event in document.events if event.trigger is None for index in event.entities}
    entities = [(*_inclusive(span), span.type) for index, span in enumerate(document.entities) if index not in implied]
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


def _names(event: Event, entities: list[WordSpan]) -> bool:
    return event.trigger is not None and entities[event.trigger].type == event.type


def _by_sentence(items: Iterable[tuple[Any, ...]], sentences: list[list[str]]) -> list[list[tuple[Any, ...]]]:
    """Group items by the sentence of the word offset that they start with."""
    groups: list[list[tuple[Any, ...]]] = [[] for _ in sentences]
    group_of_word = [group for group, sentence in zip(groups, sentences, strict=True) for _ in sentence]
    for item in items:
        group_of_word[item[0]].append(item)
    return groups


def _inclusive(span: WordSpan) -> tuple[int, int]:
    return span.start, span.end - 1
