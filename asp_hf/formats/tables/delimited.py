"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from ...processing.document import Document
from ..columns.cells import MOST_CELLS, Origin, Row, column_names
from ..limits import MOST_CHARACTERS
from ..records import Record
from ..text_file import Line, TextFile
from . import findings, table

SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = "\t,;|"
_SHORT_CELLS = re.compile(r"[^\t,;|]{0,40}+(?:[\t,;|][^\t,;|]{0,40}+)++")
_MARKDOWN_FENCE = re.compile(r"```++\w*+\s*+")
_NUMBERED_ID = re.compile(r"(?P<prefix>\S{0,40}?)(?P<number>\d{1,18})")
_ONE_COLUMN = "\0"  # No text has this character.


class _Dialect(NamedTuple):
    separator: str
    is_padded: bool = False


def recognises(file: TextFile) -> bool:
    """Under another suffix it takes tags, or a header with the name `text` above rows of its width."""
    if file.suffix in SUFFIXES:
        return not (file.options.columns and _find_dialect(file).separator in ("\t", _ONE_COLUMN))
    if not file.options.text_column and not _may_be_a_table(file.sample):
        return False
    rows = _sample_rows(file, dialect := _find_dialect(file))
    if table.has_a_word_a_row(rows, least_rows=2):
        return True
    header = table.find_header(rows, file.options.text_column)
    if not header or file.options.text_column:
        return bool(header)
    widths = [len(row.cells) for row in rows if row.number > header.number]
    names = column_names(header.cells)
    is_header = header == rows[0] and "text" in names and len(names) > 1 and ("id" in names or not dialect.is_padded)
    return findings.recognises(file) or (is_header and widths.count(len(names)) * 2 > len(widths))


def read(file: TextFile) -> Iterator[Document | Record]:
    rows = _split(file, _find_dialect(file), file)
    return table.read(rows, Origin(file.name, "line", file.options, file.warnings), count(1))


def _may_be_a_table(lines: list[str]) -> bool:
    """A table has a row of short cells near its top. This spares most prose the trial of every separator."""
    return any(_SHORT_CELLS.fullmatch(line.strip("\r\n")) for line in lines[:20])


def _find_dialect(file: TextFile) -> _Dialect:
    """The separator that gives the widest header, or else the most rows of one width."""

    def fit(separator: str) -> tuple[int, int]:
        rows = _sample_rows(file, _Dialect(separator), 60)
        header = table.find_header(rows, file.options.text_column)
        widths = Counter(len(row.cells) for row in rows if row.cells[1:])
        if header and not header.cells[1:]:
            return 1, separator == _ONE_COLUMN
        return len(header.cells) if header else 0, max(widths.values(), default=0)

    separator = max(_ONE_COLUMN + _SEPARATORS, key=fit)
    rows = (row.cells[1:] for row in _sample_rows(file, _Dialect(separator), 60) if row.cells[1:])
    return _Dialect(separator, all(cell.startswith(" ") for cell in next(rows, [""])))


def _sample_rows(file: TextFile, dialect: _Dialect, size: int | None = None) -> list[Row]:
    """The first rows. Their lines may be cut short, so quotes that do not match are no error yet."""
    lines = map(Line._make, enumerate(file.sample[:size]))
    return list(_split(lines, dialect, file, is_sample=True))


class _Lines:
    """Lines for `csv.reader`, which can be given back to be read in another way.

    Attributes:
        taken: Those of the present row.
    """

    def __init__(self, lines: Iterable[Line]) -> None:
        self.unread, self.given_back, self.taken = iter(lines), deque[Line](), list[Line]()

    def __iter__(self) -> Iterator[str]:
        self.taken = []
        while line := self.given_back.popleft() if self.given_back else next(self.unread, None):
            self.taken.append(line)
            yield line.text

    def give_back(self, lines: list[Line]) -> None:
        self.given_back.extendleft(reversed(lines))


def _split(lines: Iterable[Line], dialect: _Dialect, file: TextFile, is_sample: bool = False) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    source, is_fenced = _Lines(lines), any(map(_MARKDOWN_FENCE.fullmatch, file.sample[:1]))
    while (cells := _next_cells(source, dialect, file, is_sample)) is not None:
        number, text = source.taken[0]
        if len(cells) > MOST_CELLS:
            raise file.error(number, f"a row may have {MOST_CELLS:,} cells; for plain text say --format text")
        if cells:
            file.size.restart()
        if not (is_fenced and _MARKDOWN_FENCE.fullmatch(text)):
            # Tabs at the end of a line are white space, which says nothing about its width.
            yield table.row_of(number, cells)._replace(width=len(cells) if dialect.separator != "\t" else 0)


def _next_cells(lines: _Lines, dialect: _Dialect, file: TextFile, is_sample: bool) -> list[str] | None:
    """Files of tabs or of one column are often written without quoting, so there a stray quote is text."""
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=dialect.is_padded, strict=True)
    try:
        cells = next(reader, None)
        if not _are_whole_rows(lines.taken, dialect.separator):
            return cells
        file.warnings["quotations over several rows, read as separate rows"] += not is_sample
    except csv.Error as error:
        last = lines.taken[-1].text.rstrip("\r\n")
        if last != last.rstrip() and last.rstrip().endswith('"'):  # Blanks after the closing quote.
            lines.give_back([*lines.taken[:-1], lines.taken[-1]._replace(text=f"{last.rstrip()}\n")])
            return _next_cells(lines, dialect, file, is_sample)
        if dialect.separator not in ("\t", _ONE_COLUMN) and not is_sample:
            cause = f'the quotes of this row do not match ({error}); write a quote inside a quoted cell as ""'
            raise file.error(lines.taken[0].number, cause) from None
    lines.give_back(lines.taken[1:])
    return lines.taken[0].text.rstrip("\r\n").split(dialect.separator)


def _are_whole_rows(lines: list[Line], separator: str) -> bool:
    """Whether the lines of what seems one quoted cell are rows, the first with a text that opens a quotation.

    Ids that count on show it. With tabs, which texts seldom hold, so does an equal width.
    """
    rows = [line.text.split(separator) for line in lines if line.text.strip()] if lines[1:] else []
    if len(rows) < 2 or not all(cells[1:] for cells in rows):
        return False
    found = [match for cells in rows if (match := _NUMBERED_ID.fullmatch(cells[0]))]
    ids = [int(match["number"]) for match in found if match["prefix"] == found[0]["prefix"]]
    if len(ids) == len(rows) and (separator == "\t" or ids == list(range(ids[0], ids[0] + len(ids)))):
        return _holds_separator(lines, separator)
    is_even = len(set(map(len, rows))) == 1 and not (rows[0][0].isdigit() and len(ids) < len(rows))
    return separator == "\t" and is_even and _holds_separator(lines, separator)


def _holds_separator(lines: list[Line], separator: str) -> bool:
    cells = next(csv.reader((line.text for line in lines), delimiter=separator))
    return any(separator in cell and re.search("[\r\n]", cell) for cell in cells)
