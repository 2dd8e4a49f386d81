"""Rows of cells, from a file with one word a line or from a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...processing.document import DataError
from ..doubts import Warnings
from ..text_file import SAMPLE_LINES, Options

_UNWRITABLE = re.compile("[ \t\r\n\0\ud800-\udfff]|^-(?=DOCSTART-)|^\ufeff")
MOST_CELLS = 20_000  # A longer line is no row, and splitting all of it would take much memory.
_CAMEL_CASE = re.compile("(?<=[a-z])(?=[A-Z])")


class Row(NamedTuple):
    """A blank row has no cells. `text` is its line, in which comments and markers are looked for.

    `width` counts the cells of a row of CSV, with the empty ones at its end.
    """

    number: int
    cells: list[Any]
    text: str = ""
    width: int = 0


@dataclass
class Origin:
    """Where rows come from. `unit` is what their numbers count: `line` or `row`."""

    name: str
    unit: str
    options: Options
    warnings: Warnings

    def where(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def error(self, number: int, cause: str) -> DataError:
        return DataError(f"{self.where(number)}: {cause}")


def first_rows(rows: Iterator[Row]) -> list[Row]:
    """Take enough rows to tell their layout."""
    sample: list[Row] = []
    filled = length = 0
    for row in rows:
        if row.cells or not sample or sample[-1].cells:  # Several blank rows say no more than one.
            sample.append(row)
        filled, length = filled + bool(row.cells), length + sum(len(cell) for cell in row.cells if type(cell) is str)
        if filled == SAMPLE_LINES or length > 5_000_000:
            break
    return sample


def column_names(cells: Iterable[Any]) -> list[str]:
    """The cells of a header as lower-case words, so that `Sentence #`, `sentence_id` and `docId` can be looked up."""
    return [" ".join(re.findall(r"[^\W_]+", _CAMEL_CASE.sub(" ", str(cell)[:200]))).casefold() for cell in cells]


def split_cells(line: str) -> list[str]:
    """Tabs separate cells where there are any, so that a word may hold a space or be empty."""
    line = line.rstrip(" \t\r\n")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t", MOST_CELLS)]
    return re.split(" +", line.lstrip(" "), maxsplit=MOST_CELLS)


def as_cell(value: str, lost: Counter[str]) -> str:
    """The value with `_` for each character that would break its row."""
    cell = _UNWRITABLE.sub("_", value)
    lost["spaces inside words and names, which became _"] += cell != value
    return cell
