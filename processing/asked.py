"""What a model that reads its labels by name learns from a document."""

from collections.abc import Sequence
from dataclasses import replace

from .document import Document, Relation
from .event_links import events_as_links


def asked_part(document: Document) -> Document:
    """The document without the entities and relations whose labels it does not list as asked."""
    if document.asked is None:
        return document
    entities, relations = document.asked["entities"], document.asked["relations"]
    # What is asked names the spans as a model learns them, which for a trigger is by its event's type.
    spans = zip(document.entities, events_as_links(document).entities, strict=False)
    kept = {span for span, learnt in spans if document.links_only or learnt.type in entities}
    document = document.keep_entities(kept.__contains__)
    return replace(document, relations=[link for link in document.relations if link.type in relations])


def both_ways(document: Document, symmetric: Sequence[str]) -> Document:
    """A name does not say that its relation is symmetric, so a model that reads names learns each direction."""
    mirrored = [Relation(link.tail, link.head, link.type) for link in document.relations if link.type in symmetric]
    return replace(document, relations=document.relations + mirrored) if mirrored else document
