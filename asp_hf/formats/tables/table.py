"""From the rows of any table to documents: a text a row under a header, or a word a row with its tags."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from statistics import mode
from typing import Any

from ...processing.document import DataError, Document
from ..columns import conll
from ..columns.cells import Origin, Row, column_names, first_rows
from ..columns.layout import Sample
from ..corpora.hub_layouts import TAG_KEYS
from ..native.inline import has_markup
from ..records import Record, RowNumber, is_label_name
from ..skipping import skippable
from ..tags import is_tag
from ..text_file import located
from . import findings

_TEXT_NAMES = ("sentence", "content", "body", "message", "abstract", "review", "comment", "tweet", "full text")
_WORD_LISTS = ("tokens", "words", "sentences", "tokenized text", "tokenized_text")
_ID_NAMES = ("id", "doc id", "document id", "docid", "doc key", "orig id", "doc name", "pmid", "uuid")
_LIST_START = re.compile(r"""\s*+(?:\[\s*+[\[{("'\d\]]|\{\s*+["'])""")
_SPANS_START = re.compile(r"""\s*+\[\s*+(?:\{\s*+["']|[\[(]\s*+\d)""")
_ROWS_ABOVE_HEADER = 50
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def numbered(names: Iterable[Any], rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    """A table that keeps its header apart. Its rows count from 0, as in a data frame."""
    return (row_of(number, values) for number, values in enumerate(chain([names], rows), start=-1))


def row_of(number: int, values: Iterable[Any]) -> Row:
    """Cells are strings, or the lists and objects that typed tables can hold. Empty cells at the end are dropped."""
    cells = [value if type(value) is str else _cell(value) for value in values]
    while cells and _is_blank(cells[-1]):
        cells.pop()
    return Row(number, cells)


def find_header(rows: Sequence[Row], text_column: str | None) -> Row | None:
    """The fullest row that names the text. A title or notes may stand above it, but no row as full as itself."""
    found, fullest_above = None, 0
    for row in rows[:_ROWS_ABOVE_HEADER]:
        filled = sum(not _is_blank(cell) for cell in row.cells)
        names = column_names(row.cells)
        if filled > fullest_above and (text_columns(row, text_column) or set(names) & set(_WORD_LISTS)):
            if found and filled <= sum(not _is_blank(cell) for cell in found.cells):
                break
            found = row
        is_note = bool(row.cells) and str(row.cells[0])[:4].startswith(("# ", "sep="))
        fullest_above = max(fullest_above, 0 if is_note else filled) if row.cells else 0
    return found


def has_a_word_a_row(rows: Sequence[Row], least_rows: int) -> bool:
    is_flat = all(isinstance(cell, str) for row in rows for cell in row.cells)
    return is_flat and Sample(list(_as_word_rows(rows, rows))).looks_tagged(least_rows)


def is_readable(first: Sequence[Row], origin: Origin) -> bool:
    return bool(find_header(first, origin.options.text_column)) or _is_tagged(first, origin)


def read(rows: Iterator[Row], origin: Origin, numbers: Iterator[int]) -> Iterator[Document | Record]:
    """`numbers` are the ids of the texts if no column has any."""
    first = first_rows(rows)
    if _is_tagged(first, origin):
        yield from conll.read_rows(_as_word_rows(chain(first, rows), first), origin)
    elif header := find_header(first, origin.options.text_column):
        above = sum(bool(row.cells) for row in first if row.number < header.number)
        origin.warnings["rows above the header skipped"] += above
        columns = _Columns.of(header, origin)
        columns.widths = _usual_widths(header, first)
        for row in chain(first, rows):
            if row.number > header.number and row.cells and row.cells != header.cells:
                with skippable():
                    yield from columns.record(row, next(numbers))
    elif any(row.cells for row in first) and not Sample(list(_as_word_rows(first, first))).is_only_header:
        raise no_text_column(first, origin)


def no_text_column(first: Sequence[Row], origin: Origin) -> DataError:
    row = max([row for row in first if row.cells][:5], key=lambda row: len(row.cells))
    wanted, cells = origin.options.text_column or "text", [str(cell)[:30] for cell in row.cells[:20]]
    return origin.error(
        row.number,
        f"expected a header with a column {wanted!r}, found {cells}; name the column with --text-column. "
        "For a text a line without a header, say --format lines; for a word a row, name the columns with --columns",
    )


@dataclass
class _Columns:
    """What the header says. `text` is None in a table of lists of words.

    `widths` are the numbers of cells that a row of CSV may have, with the empty ones at its end.
    """

    origin: Origin
    names: list[str]
    text: int | None
    id: int | None
    widths: range = range(0)

    @classmethod
    def of(cls, header: Row, origin: Origin) -> "_Columns":
        names, texts = column_names(header.cells), text_columns(header, origin.options.text_column)
        if len(texts) > 1:
            choices = " or ".join(repr(header.cells[index]) for index in texts)
            raise origin.error(header.number, f"the text may be in {choices}; name one with --text-column")
        if origin.options.text_column and not texts:
            raise no_text_column([header], origin)
        ids = [names.index(name) for name in _ID_NAMES if name in names]
        ids += [index for index, name in enumerate(names[:1]) if name.endswith(" id")]
        return cls(origin, [name.replace(" ", "_") for name in names], next(iter(texts), None), next(iter(ids), None))

    def record(self, row: Row, default_id: int) -> Iterator[Record]:
        origin, width = self.origin, len(self.names)
        if len(row.cells) > width and origin.unit == "row":  # Only in a text file can a cell spill into the next.
            origin.warnings["cells to the right of the table skipped"] += sum(map(bool, row.cells[width:]))
            row = row._replace(cells=row.cells[:width])
        if len(row.cells) > width or self._has_spilt(row):
            cause = f"the header has {width} columns, but this row has {max(row.width, len(row.cells))}"
            raise origin.error(row.number, f"{cause}; put quotes around a text that holds the separator")
        if tuple(self.names) in (findings.HEADER, findings.HEADER[:-1]) and not origin.options.text_column:
            raise origin.error(row.number, "this table lists what a model found; it does not hold the texts")
        cells = row.cells + [""] * (width - len(row.cells))
        fields = self._without_other_lists(dict(self._labels(row.number, cells)))
        if self._lacks_text(row.number, cells, fields):
            origin.warnings["rows without a text skipped"] += 1
            return
        fields["id"] = RowNumber(default_id) if self.id is None else str(cells[self.id]).strip() or None
        if self.text is not None and isinstance(text := cells[self.text], str):
            self._check_text(row.number, text)
            fields[origin.options.text_column or "text"] = text
        yield Record(fields, origin.where(row.number), origin.warnings)

    def _has_spilt(self, row: Row) -> bool:
        """Whether an unquoted separator has pushed an empty last cell out of the table."""
        if row.width <= len(self.names) or self.text is None:
            return False
        goes_on = any(cell.startswith(" ") for cell in row.cells[self.text :])
        return (goes_on or len(row.cells) > self.text + 1) and row.width not in self.widths

    def _check_text(self, number: int, text: str) -> None:
        if self.origin.unit == "row" and _UNDECODED_BYTE.search(text):
            raise self.origin.error(number, "the text is bytes that are not UTF-8; store it as a string")
        if has_markup(text):
            with located(self.origin.where(number)):
                markup = "markup such as [aspirin|drug]"
                self.origin.warnings.doubt(f"texts with {markup}, read as text", f"the text has {markup}")

    def _without_other_lists(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Beside a text, plain values such as keywords or token ids are no labels, whatever their column's name."""
        words = fields.get("tokens") or fields.get("words")
        has_words = isinstance(words, list) and bool(words) and isinstance(words[0], str)
        if self.text is None or (has_words and (not self.origin.options.text_column or fields.keys() & TAG_KEYS)):
            return fields
        others = [name for name, cell in fields.items() if _is_plain_collection(name, cell)]
        self.origin.warnings.update(f"values in the column {name!r} skipped" for name in others)
        return {name: cell for name, cell in fields.items() if name not in others}

    def _lacks_text(self, number: int, cells: list[Any], fields: dict[str, Any]) -> bool:
        if self.text is not None:
            return _is_blank(cells[self.text])
        if fields.keys() & _WORD_LISTS:
            return False
        for name, cell in zip(self.names, cells, strict=True):
            if name in _WORD_LISTS and not _is_blank(cell):
                raise self.origin.error(number, f"the column {name!r} must hold a list, such as ['Ana', 'left']")
        return True

    def _labels(self, number: int, cells: list[Any]) -> Iterator[tuple[str, Any]]:
        """The cells that record formats know. A plain value in a column such as `words` is something else."""
        for index, (name, cell) in enumerate(zip(self.names, cells, strict=True)):
            if isinstance(cell, str) and index != self.text and _LIST_START.match(cell):
                cell = _parse_list(cell)
                if isinstance(cell, str) and _SPANS_START.match(cell):
                    if is_label_name(name) or name == "clusters" or re.search(r"""["']start""", cell):
                        raise self.origin.error(number, f"the list in the column {name!r} is broken or cut short")
                    self.origin.warnings[f"values in the column {name!r} skipped"] += 1
            if not isinstance(cell, str) or name == "annotation_id":
                yield name, cell
            elif cell and name in ("scheme", "links_only") and "clusters" in self.names:
                yield name, cell if name == "scheme" else cell.lower() == "true"
            elif cell and index != self.text and is_label_name(name):
                self.origin.warnings[f"values in the column {name!r} skipped"] += 1


def _usual_widths(header: Row, first: Sequence[Row]) -> range:
    """Up to the header's, or one that all rows have: some programs end each with a separator."""
    rows = [row for row in first if row.number > header.number and row.cells]
    is_habit = len(rows) > 1 and len({row.width for row in rows}) == 1
    is_habit = is_habit and not any(str(cell).startswith(" ") for row in rows for cell in row.cells)
    return range(max(header.width, rows[0].width if is_habit else 0) + 1)


def _is_plain_collection(name: str, cell: Any) -> bool:
    if isinstance(cell, dict):  # `datasets` may store a list of spans as an object of lists.
        return name in ("data", "entities") and not cell.keys() & {"start", "start_offset"}
    is_flat = isinstance(cell, list | tuple) and not any(isinstance(item, list | tuple | dict) for item in cell)
    return is_flat and bool(cell) and name != "tokenized_text"


def _is_tagged(first: Sequence[Row], origin: Origin) -> bool:
    options = origin.options
    if options.columns and not find_header(first, options.text_column):
        return True
    return not options.text_column and has_a_word_a_row(first, least_rows=1)


def text_columns(row: Row, wanted: str | None) -> list[int]:
    """The columns that the row names as the text's, by the first rule that finds any."""
    names = column_names(row.cells)
    if wanted:
        exact = [index for index, cell in enumerate(row.cells) if cell == wanted]
        return exact or [index for index, name in enumerate(names) if name and [name] == column_names([wanted])]
    rules = (("text",), _TEXT_NAMES)
    return next(filter(None, ([index for index, name in enumerate(names) if name in rule] for rule in rules)), [])


def _as_word_rows(rows: Iterable[Row], first: Sequence[Row]) -> Iterator[Row]:
    """Rows of equal width, as if from a file of tabs. A comment stays narrow, so that it is not taken for a word."""
    # Where O is written out, a row that is wider than those is faulty. Elsewhere the narrow rows leave it blank.
    outside = [len(row.cells) for row in first if row.cells[-1:] == ["O"]]
    above = [len(row.cells) for row in takewhile(lambda row: not any(is_tag(str(x)) for x in row.cells), first)]
    width = max([mode(outside), *above] if outside else [0, *(len(row.cells) for row in first)])
    for row in rows:
        cells = [str(cell).strip() for cell in row.cells]
        if cells[1:] or (cells and not cells[0].startswith(("# ", "sep="))):
            cells += [""] * (width - len(cells))
        if cells != ["sep="]:
            yield Row(row.number, cells, "\t".join(cells))


def _parse_list(cell: str) -> Any:
    """JSON, or a list as Python prints it, which is how pandas saves one; else the cell as it is."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return cell


def _cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | list | tuple | dict):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")  # Refused if it is the text.
    return "" if value is None or value != value else str(value)


def _is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and (not cell or cell.isspace())
