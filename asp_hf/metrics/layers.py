"""The outputs that a document holds: entities, relations, and layers of entities such as `pos` in the type `pos:NN`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..processing.document import Document, Span
from ..processing.event_links import events_as_links


def labels_in(documents: Iterable[Document], layer: str) -> list[str]:
    """The types that occur among the `entities`, the `relations` or the `annotations`, as a model learns them."""
    return sorted({item.type for each in map(events_as_links, documents) for item in getattr(each, layer)} - {None})


def predictable_part(document: Document, config: Any) -> Document:
    """The part of the gold that a model is meant to find."""
    return learnt_part(document if config.event_labels else replace(document, events=[]), config.loss_weights)


def scored_task(config: Any, gold: Iterable[Document]) -> str:
    """A model that has no relations of its own, but takes them by name, is scored on those only if the data has any."""
    if config.named_labels and not config.relation_labels:
        return config.task if any(document.relations for document in gold) else "ner"
    return config.scored_task


def layer_of(span: Span) -> str | None:
    layer, colon, _ = (span.type or "").partition(":")
    return layer if colon else None


def find_layers(documents: Iterable[Document]) -> set[str]:
    return {layer for document in documents for span in document.entities if (layer := layer_of(span))}


def only_layer(document: Document, layer: str) -> Document:
    return replace(document, relations=[]).keep_entities(lambda span: layer_of(span) == layer)


def learnt_part(document: Document, loss_weights: Mapping[str, float]) -> Document:
    """The document without the outputs whose weight is zero."""
    dropped = {name for name, weight in loss_weights.items() if not weight}
    if not dropped:
        return document
    document = document.keep_entities(lambda span: layer_of(span) not in dropped)
    if "entities" in dropped:  # Relations still need spans, but not their types.
        document = replace(document, entities=[replace(span, type=None) for span in document.entities])
    return replace(document, relations=[], events=[]) if "relations" in dropped else document
