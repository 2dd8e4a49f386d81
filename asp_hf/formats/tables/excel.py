"""Excel workbooks, through openpyxl."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, count
from typing import Any

from ...processing.document import DataError, Document
from ..columns.cells import Origin, Row, first_rows
from ..records import Record
from ..text_file import TextFile
from . import table

SUFFIXES = (".xlsx", ".xlsm")
_MOST_ROWS = 1_048_576


def recognises(file: TextFile) -> bool:
    return file.suffix in SUFFIXES


def read(file: TextFile) -> Iterator[Document | Record]:
    """Every sheet that has texts or tagged words. A formula gives the value that was last shown for it."""
    try:
        import openpyxl
    except ImportError:
        raise DataError(f"{file.name}: reading Excel files needs an extra: pip install 'asp-hf[excel]'") from None
    with _opening(file), warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
        book = openpyxl.load_workbook(file.seekable(), read_only=True, data_only=True)
    numbers, unread, has_read = count(1), [], False
    with closing(book):
        for sheet in book.worksheets:
            origin = Origin(f"{file.name}, sheet {sheet.title!r}", "row", file.options, file.warnings)
            first = first_rows(rows := _rows(sheet, file))
            if table.is_readable(first, origin):
                has_read = True
                yield from table.read(chain(first, rows), origin, numbers)
            elif any(row.cells for row in first):
                file.warnings[f"sheets without a column of texts skipped ({sheet.title!r})"] += 1
                unread.append(table.no_text_column(first, origin))
    if unread and not has_read:
        raise unread[0]


def _rows(sheet: Any, file: TextFile) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    with _opening(file):
        sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table short.
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if number > _MOST_ROWS:
                raise ValueError("it has more rows than Excel allows")
            yield table.row_of(number, (unescape(value) if isinstance(value, str) else value for value in values))


@contextmanager
def _opening(file: TextFile) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged workbook fails with whatever error its ZIP or XML parser has.
        raise DataError(f"{file.name}: this is not a readable Excel workbook: {error}") from error
