"""Training data, and the task, labels and limits that follow from it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from os import PathLike
from typing import Any

from ..formats import read_documents
from ..modeling.configuration_asp import ASPConfig
from ..processing.actions import CLOSE, COPY, to_mentions
from ..processing.document import Document
from ..processing.examples import Example

Data = str | PathLike[str] | Iterable[Any]


def as_documents(data: Data, **format_options: Any) -> list[Document]:
    """Read a file, a Hub dataset id or a `datasets.Dataset`, or a list of those, of documents or of their dicts."""
    if isinstance(data, str | PathLike) or hasattr(data, "column_names"):
        return list(read_documents(data, **format_options))
    documents = []
    for item in data:
        if isinstance(item, Document | Mapping):
            documents.append(item if isinstance(item, Document) else Document.from_dict(item))
        else:
            documents += as_documents(item, **format_options)
    return documents


def infer_task(documents: Sequence[Document]) -> str:
    if any(document.relations for document in documents):
        return "ere"
    return "coref" if any(document.clusters for document in documents) else "ner"


def find_labels(documents: Sequence[Document], task: str) -> dict[str, list[str]]:
    def types(layer: str) -> list[str]:
        return sorted({item.type for document in documents for item in getattr(document, layer)} - {None})

    return {
        "entity_labels": types("entities") if task != "coref" else [],
        "relation_labels": types("relations") if task == "ere" else [],
        "annotation_labels": types("annotations"),
    }


def find_limits(examples: Sequence[Example], task: str) -> dict[str, Any]:
    """The tightest constraints under which every example can be decoded."""
    rows = [actions for example in examples for actions in example.actions]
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
