"""Exact matches of entities and of relations. An item that is listed twice counts once."""

from collections.abc import Collection, Hashable

from ..processing.document import Document
from ..processing.event_links import UNTYPED
from .counts import Tally, count_matches, tally_by_label


def tally_entities(gold: Document, predicted: Document) -> Tally:
    expected, guessed = _entities(gold), _entities(predicted)
    boundaries = count_matches({bounds for _, bounds in expected}, {bounds for _, bounds in guessed})
    return tally_by_label("entity", expected, guessed) | {("entity_boundary", None): boundaries}


def tally_relations(gold: Document, predicted: Document, symmetric: Collection[str]) -> Tally:
    tally: Tally = {}
    for metric, typed in (("relation", True), ("relation_boundary", False)):
        tally |= tally_by_label(metric, _relations(gold, symmetric, typed), _relations(predicted, symmetric, typed))
    return tally


def _entities(document: Document) -> set[tuple[str, Hashable]]:
    return {(entity.type or UNTYPED, (entity.start, entity.end)) for entity in document.entities}


def _relations(document: Document, symmetric: Collection[str], typed: bool) -> set[tuple[str, Hashable]]:
    arguments = [(entity.start, entity.end, entity.type if typed else None) for entity in document.entities]
    relations: set[tuple[str, Hashable]] = set()
    for relation in document.relations:
        pair = (arguments[relation.head], arguments[relation.tail])
        relations.add((relation.type, frozenset(pair) if relation.type in symmetric else pair))
    return relations
