"""Events <-> what a model learns of them: a trigger is a span of the event's type, and each role a link from it."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from .document import Argument, Document, Event, Relation

UNTYPED = "(untyped)"  # Triggers have types, so a model needs a label for the spans that have none.


def events_as_links(document: Document) -> Document:
    """The document with relations in place of its events. Its entities keep their places."""
    events = [(event.trigger, event) for event in document.events if event.trigger is not None]
    if not events:
        return replace(document, events=[]) if document.events else document
    entities = [replace(span, type=span.type or UNTYPED) for span in document.entities]
    relations, heads = list(document.relations), dict[tuple[int, str], int]()
    retyped = set()
    for trigger, event in events:
        if (trigger, event.type) not in heads:
            span = replace(entities[trigger], type=event.type)
            if trigger in retyped:  # It triggers events of two types, so it is bracketed twice.
                heads[trigger, event.type] = len(entities)
                entities.append(span)
            else:
                heads[trigger, event.type], entities[trigger] = trigger, span
                retyped.add(trigger)
        relations += [Relation(heads[trigger, event.type], each.entity, each.role) for each in event.arguments]
    return replace(document, entities=entities, relations=relations, events=[])


def lost_as_links(document: Document) -> Counter[str]:
    """What `events_as_links` cannot express, counted by cause."""
    triggered = [(event.trigger, event.type) for event in document.events if event.trigger is not None]
    lost = {
        "events without a trigger, left out": len(document.events) - len(triggered),
        "events with the trigger and the type of another, merged with it": len(triggered) - len(set(triggered)),
    }
    return +Counter(lost)


def links_as_events(document: Document, event_labels: Collection[str], role_labels: Collection[str]) -> Document:
    """Each span of an event's type triggers one event. A link of a role that starts elsewhere means nothing."""
    triggers = {index: span for index, span in enumerate(document.entities) if span.type in event_labels}
    numbers, arguments = {index: number for number, index in enumerate(triggers)}, defaultdict(list)
    for link in document.relations:
        if link.type in role_labels:
            inner = None if link.tail == link.head else numbers.get(link.tail)
            arguments[link.head].append(Argument(link.type, link.tail, inner, link.score))
    return replace(
        document,
        entities=[replace(span, type=None) if span.type == UNTYPED else span for span in document.entities],
        relations=[link for link in document.relations if link.type not in role_labels],
        events=[Event(str(span.type), index, arguments[index], span.score) for index, span in triggers.items()],
    )
