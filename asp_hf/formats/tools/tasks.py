"""Tasks that nobody annotated, which would pass for texts with nothing to find."""

from collections.abc import Callable, Iterable, Iterator

from ...processing.document import Document
from ..records import Record

Task = tuple[Record, Document]


def annotated(tasks: Iterable[Task], is_annotated: Callable[[Record], bool]) -> Iterator[Task]:
    """Skip the others, with a count. Prediction gets them all, and so does conversion if none is annotated."""
    waiting, has_labels = [], False
    for record, document in tasks:
        purpose, is_done = record.warnings.purpose, is_annotated(record)
        has_labels = has_labels or is_done or purpose == "gold"
        if is_done or purpose == "texts":
            yield record, document
        else:
            waiting.append((record, document))
        while has_labels and waiting:
            waiting.pop()[0].warnings["tasks that nobody annotated skipped"] += 1
    yield from waiting
