"""From documents to a file, with a count of what its format cannot hold."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from ..processing.document import DataError, Document
from .atomic import atomic_write
from .catalogue import FORMATS, Writer
from .compression import plain_name
from .tables import event_table, findings
from .tools import brat_writing

_WRITERS = {name: row.writer for name, row in sorted(FORMATS.items()) if row.writer}
_WRITERS["tsv"] = Writer(partial(findings.write, separator="\t"), findings.HOLDS)
FILE_FORMATS = tuple(_WRITERS)
_EVENT_TABLES = {"events-csv": ",", "events-tsv": "\t"}
WRITE_FORMATS = (*FILE_FORMATS, *_EVENT_TABLES, "brat")
_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".conll2012": "conll2012"}
_FORMAT_OF_SUFFIX |= dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll")
_UNWRITABLE = (
    ".xlsx",
    ".xlsm",
    ".xls",
    ".parquet",
    ".zip",
    ".xml",
    ".html",
    ".pdf",
    ".docx",
    ".conllu",
    ".ann",
    ".spacy",
)

Destination = str | os.PathLike[str] | TextIO


def write_documents(
    documents: Iterable[Document | Mapping[str, Any]],
    destination: Destination,
    format: str | None = None,
    *,
    roles: Sequence[str] = (),
) -> Counter[str]:
    """Write documents as they come, to an open stream or to a file that appears only once it is whole.

    Args:
        documents: Documents, or the results of a pipeline with their text, as in `{"text": text, **ere(text)}`.
        format: One of `WRITE_FORMATS`. By default it is the one that the file's suffix names, or else `jsonl`.
            `brat` makes a folder, and `events-csv` a table with a row for each event.
        roles: The first columns of roles in a table of events. Any other role that occurs gets one too.

    Returns:
        What the format could not hold, as in `{"relations": 455}`. Only `jsonl` holds everything.
    """
    format = format or default_format(destination)
    if format not in WRITE_FORMATS:
        raise ValueError(f"cannot write the format {format!r}; choose from {', '.join(WRITE_FORMATS)}")
    lost: Counter[str] = Counter()
    if format == "brat":
        if not isinstance(destination, str | os.PathLike):
            raise ValueError("brat has two files for each document; name a new folder to write them to")
        held = _restricted(_as_documents(documents), brat_writing.HOLDS, lost)
        brat_writing.write_folder(held, Path(destination), lost)
        return +lost
    if isinstance(destination, str | os.PathLike):
        with atomic_write(destination) as stream:
            return write_documents(documents, stream, format, roles=roles)
    table = partial(event_table.write, separator=_EVENT_TABLES.get(format, ","), roles=roles)
    writer, whole = _WRITERS.get(format) or Writer(table, event_table.HOLDS), _as_documents(documents)
    destination.writelines(writer.write(_restricted(whole, writer.holds, lost) if writer.holds else whole, lost))
    return +lost


def default_format(destination: Destination | None) -> str:
    suffix = plain_name(str(destination)).suffix.lower() if isinstance(destination, str | os.PathLike) else ""
    if suffix in _UNWRITABLE:
        raise ValueError(f"{destination}: {suffix} files cannot be written; name a .csv or a .jsonl file")
    return _FORMAT_OF_SUFFIX.get(suffix, "jsonl")


def _as_documents(items: Any) -> Iterator[Document]:
    for index, item in enumerate([items] if isinstance(items, Document | Mapping) else items):
        if isinstance(item, Mapping):
            yield Document.from_dict(item, f"item {index}")
        elif hasattr(item, "to_dict"):  # Code loaded from a model's repository has its own class of documents.
            yield item
        else:
            example = '{"text": text, "entities": ner(text)}'
            raise DataError(f"item {index}: expected a Document or a dict like {example}, not {type(item).__name__}")


def _restricted(documents: Iterable[Document], holds: Set[str], lost: Counter[str]) -> Iterator[Document]:
    """Count what the format has no place for, and drop it, so that it has no say in how words are split."""
    for document in documents:
        lost.update({name: size for name, size in _contents(document).items() if name not in holds})
        kept = replace(
            document,
            entities=document.entities if "entities" in holds else [],
            relations=document.relations if "relations" in holds else [],
            events=document.events if "events" in holds else [],
            clusters=document.clusters if "clusters" in holds else [],
            sentences=document.sentences if "sentence breaks" in holds else [],
        )
        items: list[Any] = [*kept.entities, *kept.relations, *kept.events, *kept.mentions]
        if "probabilities" not in holds:
            lost["probabilities"] += sum(item.score is not None for item in items)
            lost["types of mentions"] += sum(mention.type is not None for mention in kept.mentions)
        yield kept


def _contents(document: Document) -> dict[str, int]:
    return {
        "ids": int(document.id is not None),
        "entities": len(document.entities),
        "relations": len(document.relations),
        "events": len(document.events),
        "clusters": len(document.clusters),
        "sentence breaks": len(document.sentences[1:]),
        "speakers": len(document.speakers),
        "pages": len(document.pages),
        "input annotations": len(document.annotations),
        "scheme names": int(document.scheme is not None),
        "lists of asked labels": int(document.asked is not None),
        "marks of links_only": int(document.links_only),
    }
