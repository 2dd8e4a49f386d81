"""`--skip-bad`: going on after a record or a file that cannot be read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..processing.document import DataError

_report: ContextVar[Callable[[str], object] | None] = ContextVar("report", default=None)


@contextmanager
def skipping_bad(report: Callable[[str], object] | None) -> Iterator[None]:
    """Within this, readers tell `report` of each fault and go on. With None they raise it."""
    token = _report.set(report)
    try:
        yield
    finally:
        _report.reset(token)


@contextmanager
def skippable(rest_of_file: bool = False) -> Iterator[None]:
    """Readers put this around the reading of one record, or of one file."""
    try:
        yield
    except DataError as error:
        if (report := _report.get()) is None:
            raise
        report(f"{error} (no more of this file is read)" if rest_of_file else str(error))
