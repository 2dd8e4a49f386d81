"""Excel workbooks, through openpyxl."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count
from typing import IO, Any

from ...processing.document import DataError, Document
from ..columns.cells import Origin, Row, first_rows
from ..limits import MOST_CHARACTERS, MOST_PARTS, check_size
from ..records import Record
from ..text_file import TextFile
from . import table

SUFFIXES = (".xlsx", ".xlsm")
_MOST_ROWS = 1_048_576
_END_OF_ROW_OR_STRING = re.compile(rb"[/:](?:row|si)>")
_MOST_SHARED_BYTES = 5 * MOST_CHARACTERS  # The strings of all cells, which openpyxl holds at once.
_CHUNK = 2**20


def recognises(file: TextFile) -> bool:
    return file.suffix in SUFFIXES


def read(file: TextFile) -> Iterator[Document | Record]:
    """Every sheet that has texts or tagged words. A formula gives the value that was last shown for it."""
    try:
        import openpyxl
    except ImportError:
        raise DataError(f"{file.name}: reading Excel files needs an extra: pip install 'asp-hf[excel]'") from None
    with _opening(file), warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
        _check_sizes(stream := file.seekable())
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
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
            cells = [unescape(value) if isinstance(value, str) else value for value in _without_empty_end(values)]
            yield table.row_of(number, cells)


def _without_empty_end(values: Sequence[Any]) -> Sequence[Any]:
    """A cell that has only a colour can make a row thousands of cells wide, so they are not looked at one by one."""
    filled, end = len(values) - values.count(None), 0
    while filled:
        filled -= values[end] is not None
        end += 1
    return values[:end]


def _check_sizes(stream: IO[bytes]) -> None:
    """openpyxl would read a row or a string of any size, so large parts are measured as they unpack."""
    with zipfile.ZipFile(stream) as archive:
        for part in archive.infolist():
            if part.file_size < 4 * MOST_PARTS or not re.search(r"\.xml$|\.rels$", part.filename):
                continue
            if part.file_size > _MOST_SHARED_BYTES and "worksheets/" not in part.filename:
                raise DataError(f"its strings may take {_MOST_SHARED_BYTES:,} bytes; save it as CSV")
            if re.search("worksheets/|sharedStrings", part.filename):
                with archive.open(part) as content:
                    _check_rows(content)


def _check_rows(content: IO[bytes]) -> None:
    length = tags = 0
    while chunk := content.read(_CHUNK):
        first, *others = _END_OF_ROW_OR_STRING.split(chunk)
        length, tags = length + len(first), tags + first.count(b"<")
        check_size(length, tags)
        if others:
            length, tags = len(others[-1]), others[-1].count(b"<")


@contextmanager
def _opening(file: TextFile) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{file.name}: {error}") from None
    except Exception as error:  # A damaged workbook fails with whatever error its ZIP or XML parser has.
        raise DataError(f"{file.name}: this is not a readable Excel workbook: {error}") from error
