"""What was found, as CSV for a spreadsheet: a row for each entity, relation and mention."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ...processing.document import Document, Span
from ..text_file import TextFile

HOLDS = frozenset(
    {"ids", "entities", "relations", "clusters", "probabilities", "sentence breaks", "pages", "lists of asked labels"}
)
HEADER: tuple[str, ...] = ("document", "kind", "type", "text", "start", "end", "score")
HEADER += ("tail_text", "tail_start", "tail_end", "cluster", "page")
_FORMULA_START = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*+[=+\-@＝＋－＠]")


def recognises(file: TextFile) -> bool:
    """An earlier release wrote no column `page`."""
    return file.head.startswith(tuple(separator.join(HEADER[:-1]).encode() for separator in ",\t"))


def formula_safe(cell: Any) -> Any:
    """A string that a spreadsheet could take for a formula gets a `'` in front. Other values stay as they are."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell


def write(documents: Iterable[Document], lost: Counter[str], separator: str = ",") -> Iterator[str]:
    """A document without an id is known by its number, counting from 1."""
    yield csv_line(HEADER, separator)
    for number, document in enumerate(documents, start=1):
        lost["documents in which nothing was found"] += not (document.entities or document.clusters)
        for row in _rows(document):
            name = number if document.id is None else document.id
            yield csv_line(map({"document": name, **row, **document.page_of(row["start"])}.get, HEADER), separator)


def _rows(document: Document) -> Iterator[dict[str, Any]]:
    def place(span: Span, prefix: str = "") -> dict[str, Any]:
        return {f"{prefix}text": document.text_of(span), f"{prefix}start": span.start, f"{prefix}end": span.end}

    for entity in document.entities:
        yield {"kind": "entity", "type": entity.type, "score": entity.score} | place(entity)
    for link in document.relations:
        head, tail = document.entities[link.head], document.entities[link.tail]
        yield {"kind": "relation", "type": link.type, "score": link.score} | place(head) | place(tail, "tail_")
    for number, cluster in enumerate(document.clusters, start=1):
        for mention in cluster:
            yield {"kind": "mention", "type": mention.type, "score": mention.score, "cluster": number} | place(mention)


def csv_line(cells: Iterable[Any], separator: str) -> str:
    line = io.StringIO()
    shown = (f"{cell:.4f}" if isinstance(cell, float) else formula_safe(cell) for cell in cells)
    csv.writer(line, delimiter=separator).writerow(shown)
    return line.getvalue().encode(errors="backslashreplace").decode()  # A lone surrogate has no UTF-8.
