"""From documents to a file, with a count of what its format cannot hold."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from typing import TextIO

from ..processing.document import Document, Relation, Span
from . import conll, conll2012, dygie, jsonl, spert
from .atomic import atomic_write

_WRITERS = {
    "jsonl": (jsonl.write, None),
    "spert": (spert.write, spert.HOLDS),
    "conll": (conll.write, conll.HOLDS),
    "conll2012": (conll2012.write, conll2012.HOLDS),
    "dygie": (dygie.write, dygie.HOLDS),
}
WRITE_FORMATS = tuple(_WRITERS)


def write_documents(
    documents: Iterable[Document], destination: str | os.PathLike[str] | TextIO, format: str = "jsonl"
) -> Counter[str]:
    """Write documents as they come, to an open stream or to a file that appears only once it is whole.

    Returns:
        What the format could not hold, as in `{"relations": 455}`. Only `jsonl` holds everything.
    """
    if format not in _WRITERS:
        raise ValueError(f"cannot write the format {format!r}; choose from {', '.join(WRITE_FORMATS)}")
    if isinstance(destination, str | os.PathLike):
        with atomic_write(destination) as stream:
            return write_documents(documents, stream, format)
    write, holds = _WRITERS[format]
    lost: Counter[str] = Counter()
    destination.writelines(write(documents if holds is None else _restricted(documents, holds, lost), lost))
    return +lost


def _restricted(documents: Iterable[Document], holds: Set[str], lost: Counter[str]) -> Iterator[Document]:
    """Count what the format has no place for, and drop it, so that it has no say in how words are split."""
    for document in documents:
        lost.update({name: size for name, size in _contents(document).items() if name not in holds})
        kept = replace(
            document,
            entities=document.entities if "entities" in holds else [],
            relations=document.relations if "relations" in holds else [],
            clusters=document.clusters if "clusters" in holds else [],
            sentences=document.sentences if "sentence breaks" in holds else [],
        )
        items: list[Span | Relation] = [*kept.entities, *kept.relations, *kept.mentions]
        lost["probabilities"] += sum(item.score is not None for item in items)
        lost["types of mentions"] += sum(mention.type is not None for mention in kept.mentions)
        yield kept


def _contents(document: Document) -> dict[str, int]:
    return {
        "ids": int(document.id is not None),
        "entities": len(document.entities),
        "relations": len(document.relations),
        "clusters": len(document.clusters),
        "sentence breaks": len(document.sentences[1:]),
        "speakers": len(document.speakers),
        "input annotations": len(document.annotations),
        "scheme names": int(document.scheme is not None),
        "lists of asked labels": int(document.asked is not None),
        "marks of links_only": int(document.links_only),
    }
