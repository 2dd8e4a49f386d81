"""Training data, and the task, labels and limits that follow from it."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from os import PathLike
from typing import Any, NamedTuple

from ..formats import read_documents
from ..formats.records import is_record
from ..metrics.layers import labels_in
from ..modeling.configuration_asp import ASPConfig
from ..processing.actions import CLOSE, COPY, to_mentions
from ..processing.document import DataError, Document
from ..processing.english_possessives import without_possessive
from ..processing.event_links import events_as_links
from ..processing.examples import Example, Gold

Data = str | PathLike[str] | Iterable[Any]


class Encoded(NamedTuple):
    """Documents, and what a model learns of each."""

    documents: list[Document]
    gold: list[Gold]


def as_documents(data: Data, **format_options: Any) -> list[Document]:
    """Read a file, a Hub dataset id, a dataset or a data frame, or a list of those, of documents or of records."""
    format_options["purpose"] = "gold"
    if isinstance(data, str | PathLike) or hasattr(data, "column_names") or hasattr(data, "itertuples"):
        return list(read_documents(data, **format_options))
    documents: list[Document] = []
    for kind, items in groupby(data, _kind_of):
        if kind != "other":
            format = "jsonl" if kind == "own record" else None
            column = format_options.get("text_column")
            documents += read_documents(items, format=format, text_column=column, purpose="gold")
        else:
            for item in items:
                documents += [item] if isinstance(item, Document) else as_documents(item, **format_options)
    return documents


def _kind_of(item: Any) -> str:
    """A dict with a text and spans as a `Document` has them is taken for one, whatever other keys it has."""
    match item:
        case {"text": str(), "entities": [{"start": _}, *_]} | {"text": str(), "clusters": [_, *_]}:
            return "own record"
    return "record" if is_record(item) else "other"


def keeps_possessives(documents: Iterable[Document]) -> bool:
    """Whether an entity has an ending that `trim_possessives` would take off, so that no model could find it."""
    return any(without_possessive(document, span) != span for document in documents for span in document.entities)


def infer_task(documents: Sequence[Document]) -> str:
    if any(document.relations or document.events for document in documents):
        return "ere"
    return "coref" if any(document.clusters for document in documents) else "ner"


def find_labels(documents: Sequence[Document], task: str) -> dict[str, list[str]]:
    typed = [document for document in documents if not document.links_only]
    return {
        "entity_labels": labels_in(typed, "entities") if task != "coref" else [],
        "relation_labels": labels_in(documents, "relations") if task == "ere" else [],
        "annotation_labels": labels_in(documents, "annotations"),
    }


def find_event_labels(documents: Sequence[Document], task: str) -> dict[str, list[str]]:
    """Which of the labels of entities are types of event, and which of those of relations are roles."""
    events = [event for each in documents for event in each.events if event.trigger is not None and task == "ere"]
    roles = {argument.role for event in events for argument in event.arguments}
    if both := roles & {link.type for document in documents for link in document.relations}:
        raise DataError(f"{min(both)!r} is both a role in events and a type of relation; rename one of them")
    return {"event_labels": sorted({event.type for event in events}), "role_labels": sorted(roles)}


def find_usual_labels(documents: Sequence[Document], task: str) -> dict[str, list[str]]:
    """What a model that reads its labels by name is asked by default. A mixture of corpora has no such set."""
    labels = find_labels([document for document in documents if document.asked is None], task)
    asked = documents[0].asked
    if asked and all(document.asked == asked for document in documents):
        labels |= {"entity_labels": asked["entities"], "relation_labels": asked["relations"] if task == "ere" else []}
    return labels | {"annotation_labels": labels_in(documents, "annotations")}


def has_exclusive_relations(documents: Iterable[Document]) -> bool:
    """Whether no pair of entities holds two relations."""
    sets = (set(events_as_links(document).relations) for document in documents)
    return all(len({frozenset((link.head, link.tail)) for link in links}) == len(links) for links in sets)


def find_limits(examples: Sequence[Example], task: str) -> dict[str, Any]:
    """The tightest constraints under which every example can be decoded."""
    rows = [actions for example in examples if not example.links_only for actions in example.actions]
    runs = (list(run) for row in rows for kind, run in groupby(row, lambda action: action.kind) if kind == CLOSE)
    limits = {
        "nested": any(right.start < left.stop for row in rows for left, right in pairwise(to_mentions(row))),
        "reach": 1 + max((action.pairing for row in rows for action in row if action.kind != COPY), default=0),
        "max_closes": max(map(len, runs), default=1),
    }
    if task == "ere":
        links = [(example, link) for example in examples for link in example.links]
        limits["self_relations"] = any(link.head == link.tail for _, link in links)
        distances = (abs(link.head - link.tail) for _, link in links)
        limits["recent_candidates"] = max([ASPConfig.recent_candidates, *distances])
        limits["passage_reach"] = max(
            (abs(e.passages[link.head] - e.passages[link.tail]) for e, link in links), default=0
        )
    return limits
