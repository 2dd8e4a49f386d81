"""Exact matches of triggers and of arguments, as work on ACE counts them. What is listed twice counts once."""

from collections.abc import Hashable

from ..processing.document import Document
from .counts import Tally, tally_by_label

METRICS = ("trigger", "trigger_boundary", "argument", "argument_boundary", "argument_attached")


def tally_events(gold: Document, predicted: Document) -> Tally:
    expected, guessed, tally = _items(gold), _items(predicted), Tally()
    for metric in METRICS:
        tally |= tally_by_label(metric, expected[metric], guessed[metric])
    return tally


def without_triggers(document: Document) -> Document:
    """Triggers have scores of their own, so they do not count as entities."""
    triggers = {document.entities[event.trigger] for event in document.events if event.trigger is not None}
    return document.keep_entities(lambda span: span not in triggers)


def _items(document: Document) -> dict[str, set[tuple[str, Hashable]]]:
    bounds = [(span.start, span.end) for span in document.entities]
    items: dict[str, set[tuple[str, Hashable]]] = {metric: set() for metric in METRICS}
    for event in document.events:
        trigger = None if event.trigger is None else bounds[event.trigger]
        if trigger:
            items["trigger"].add((event.type, trigger))
            items["trigger_boundary"].add(("", trigger))
        for argument in event.arguments:
            found = (event.type, bounds[argument.entity])
            items["argument"].add((argument.role, found))
            items["argument_boundary"].add(("", found))
            items["argument_attached"].add((argument.role, (found, trigger)))
    return items
