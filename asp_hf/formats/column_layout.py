"""Which column of a tagged file holds what: as the user names them, or as its first rows suggest."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from ..processing.document import DataError
from .tags import is_tag

SAMPLE_LINES = 2000
DOCUMENT_START = "-DOCSTART-"
_PHRASE_TYPES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}


@dataclass(frozen=True)
class Layer:
    """A column of labels: tags such as `B-PER` if `tagged`, else one label a word. `prefix` goes before its types."""

    column: int
    tagged: bool = True
    prefix: str = ""


@dataclass(frozen=True)
class Layout:
    width: int
    word: int
    layers: list[Layer]

    def fault_in(self, cells: Sequence[str]) -> str | None:
        """Why these cells are not a row, if they are not."""
        if len(cells) != self.width:
            return f"expected {self.width} columns as in the other rows, found {len(cells)}"
        for layer in self.layers:
            if layer.tagged and not is_tag(cells[layer.column]):
                return f"{cells[layer.column]!r} in column {layer.column + 1} is not a tag such as O, B-PER or I-PER"
        return None


def split_cells(line: str) -> list[str]:
    """Tabs separate cells where there are any, so that a word may hold a space or be empty."""
    line = line.rstrip(" \t\r\n")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return re.split(" +", line.lstrip(" "))


def sample_columns(lines: Iterable[str]) -> list[Sequence[str]]:
    """The columns of the first rows, leaving out rows of unusual width and whatever may be a comment."""
    lines = [line for line in islice(lines, SAMPLE_LINES) if not line.startswith(DOCUMENT_START)]
    rows = [split_cells(line) for line in lines if "\t" in line or not line.startswith("#")]
    widths = Counter(map(len, rows))
    usual = max(widths, key=widths.__getitem__, default=0)
    if widths[usual] * 2 < len(rows):
        return []
    return list(zip(*(row for row in rows if len(row) == usual), strict=True))


def infer_layout(columns: Sequence[Sequence[str]]) -> Layout | None:
    """The word and every column of entity tags after it. Phrase chunks count only where there is nothing else."""
    word = 1 if len(columns) > 2 and _counts_words(columns[0]) else 0
    tagged = [index for index in range(word + 1, len(columns)) if _holds_tags(columns[index])]
    chosen = [index for index in tagged if not _holds_chunks(columns[index])] or tagged
    return Layout(len(columns), word, [Layer(index) for index in chosen]) if chosen else None


def name_layout(columns: Sequence[Sequence[str]], spec: str) -> Layout:
    """The layout that a list such as `word,_,ner` describes. Columns after the last name are skipped."""
    names = [name.strip() for name in spec.split(",")]
    if names.count("word") != 1 or "" in names:
        raise DataError(f"the columns {spec!r} must be names, one of them 'word', as in 'word,_,ner'")
    if len(names) > len(columns):
        raise DataError(f"{spec!r} names {len(names)} columns, but the rows have {len(columns)}")
    labelled = {index: name for index, name in enumerate(names) if name not in ("word", "_")}
    several = len(set(labelled.values())) > 1
    layers = [Layer(i, _holds_tags(columns[i]), f"{name}:" if several else "") for i, name in labelled.items()]
    return Layout(len(columns), names.index("word"), layers)


def _holds_tags(column: Sequence[str]) -> bool:
    # Half is enough, so that a mistyped tag is reported with its line rather than hiding its column.
    return sum(map(is_tag, column)) * 2 >= len(column)


def _holds_chunks(column: Sequence[str]) -> bool:
    types = {tag[2:] for tag in column if tag != "O"}
    return "NP" in types and types <= _PHRASE_TYPES


def _counts_words(column: Sequence[str]) -> bool:
    steps = [(int(left), int(right)) for left, right in pairwise(column) if left.isdecimal() and right.isdecimal()]
    return sum(right in (0, 1, left + 1) for left, right in steps) * 2 >= len(column)
