"""Events as CSV for a spreadsheet: a row for each event, and a column for each role."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import Any

from ...processing.document import Document
from ...processing.sentences import Sentences
from .findings import csv_line

HOLDS = frozenset({"ids", "entities", "events", "probabilities", "sentence breaks", "pages", "lists of asked labels"})
_OWN_COLUMNS = ("document", "event", "trigger", "score", "sentence", "page")


def write(
    documents: Iterable[Document], lost: Counter[str], separator: str = ",", roles: Sequence[str] = ()
) -> Iterator[str]:
    """The `roles` get columns even if nothing fills them. The rows wait on disk until all the others are known."""
    columns = dict.fromkeys(map(_column, roles))
    with TemporaryFile("w+", encoding="ascii") as spool:
        for number, document in enumerate(documents, start=1):
            lost["documents without an event"] += not document.events
            for row in _rows(document):
                columns |= dict.fromkeys(row)
                print(json.dumps({"document": number if document.id is None else document.id} | row), file=spool)
        header = ["document", "event", *["trigger"] * ("trigger" in columns)]
        header += [column for column in columns if column not in _OWN_COLUMNS]
        header += ["score", "sentence", *["page"] * ("page" in columns)]
        yield csv_line(header, separator)
        spool.seek(0)
        yield from (csv_line(map(json.loads(row).get, header), separator) for row in spool)


def _rows(document: Document) -> Iterator[dict[str, Any]]:
    if not document.events:
        return
    sentences = Sentences(document)
    for event in document.events:
        cells = defaultdict(list)
        if event.trigger is not None:
            cells["trigger"].append(document.entities[event.trigger])
        for argument in event.arguments:
            cells[_column(argument.role)].append(document.entities[argument.entity])
        row: dict[str, Any] = {name: "; ".join(map(document.text_of, spans)) for name, spans in cells.items()}
        if event.entities and document.text.strip():
            start, end = sentences.around([document.entities[index] for index in event.entities])
            row |= {"sentence": " ".join(document.text[start:end].split()), **document.page_of(start)}
        yield row | {"event": event.type, "score": event.score}


def _column(role: str) -> str:
    """A court's `sentence` must not take the place of the text's."""
    return f"{role} (role)" if role in _OWN_COLUMNS else role
