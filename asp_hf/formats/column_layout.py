"""Which column of a tagged file holds what: as the user names them, or as its first rows suggest."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise
from statistics import multimode

from ..processing.document import DataError
from .cells import split_cells
from .tags import are_bare_labels, is_tag, spans_from_bare_labels, spans_from_tags
from .tokenized import WordSpan

DOCUMENT_START = "-DOCSTART-"
_SAMPLE_LINES = 2000
_PHRASE_TYPES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}

Column = Sequence[str]


class Scheme(Enum):
    TAGS = auto()  # O B-PER I-PER
    BARE = auto()  # O PER PER, where equal neighbours make one span
    WORDS = auto()  # DT NNP NNP, where each word is a span


@dataclass(frozen=True)
class Layer:
    """A column of labels. `prefix` goes before the types of its spans."""

    column: int
    scheme: Scheme
    prefix: str = ""

    def decode(self, rows: Sequence[Sequence[str]]) -> list[WordSpan]:
        cells = [row[self.column] for row in rows]
        if self.scheme is Scheme.TAGS:
            spans = spans_from_tags(cells)
        elif self.scheme is Scheme.BARE:
            spans = spans_from_bare_labels(cells)
        else:
            spans = [WordSpan(index, index + 1, cell) for index, cell in enumerate(cells) if cell not in ("_", "")]
        return [WordSpan(start, end, f"{self.prefix}{label}") for start, end, label in spans]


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
            if layer.scheme is Scheme.TAGS and not is_tag(cells[layer.column]):
                return f"{cells[layer.column]!r} in column {layer.column + 1} is not a tag such as O, B-PER or I-PER"
        return None


def sample_columns(lines: Iterable[str]) -> list[Column]:
    """The columns of the first rows, leaving out possible comments and rows of unusual width. Prose has none."""
    lines = [line for line in islice(lines, _SAMPLE_LINES) if not line.startswith(DOCUMENT_START)]
    rows = [cells for cells in map(split_cells, lines) if not cells[0].startswith("#") or is_tag(cells[-1])]
    widths = Counter(map(len, rows))
    usual = max(widths, key=widths.__getitem__, default=0)
    if widths[usual] * 2 < len(rows):
        return []
    return list(zip(*(row for row in rows if len(row) == usual), strict=True))


def infer_layout(columns: Sequence[Column]) -> Layout:
    """The word and every column of entity tags after it. Phrase chunks count only where there is nothing else."""
    word = 1 if len(columns) > 2 and _counts_words(columns[0]) else 0
    layers = [Layer(index, _scheme(columns[index])) for index in range(word + 1, len(columns))]
    tagged = [layer for layer in layers if layer.scheme is not Scheme.WORDS]
    chosen = [layer for layer in tagged if not _holds_chunks(columns[layer.column])] or tagged
    if not chosen:
        raise DataError(
            "expected a word and then tags such as B-PER, separated by tabs or spaces and without quotes; "
            "for another layout name the columns, as in --columns word,pos"
        )
    return Layout(len(columns), word, chosen)


def name_layout(columns: Sequence[Column], spec: str) -> Layout:
    """The layout that a list such as `word,_,ner` describes. Columns after the last name are skipped."""
    names = [name.strip() for name in spec.split(",")]
    if names.count("word") != 1 or "" in names:
        raise DataError(f"the columns {spec!r} must be names, one of them 'word', as in 'word,_,ner'")
    if len(names) > len(columns):
        raise DataError(f"{spec!r} names {len(names)} columns, but the rows do not have that many")
    labelled = {index: name for index, name in enumerate(names) if name not in ("word", "_")}
    several = len(set(labelled.values())) > 1
    layers = [Layer(index, _scheme(columns[index]), f"{name}:" if several else "") for index, name in labelled.items()]
    return Layout(len(columns), names.index("word"), layers)


def share_of_tags(column: Column) -> float:
    """Callers ask for most rather than all, so that a mistyped tag is reported instead of hiding its column."""
    return sum(map(is_tag, column)) / len(column)


def _scheme(column: Column) -> Scheme:
    if "O" in multimode(column) and are_bare_labels(column):
        return Scheme.BARE
    return Scheme.TAGS if share_of_tags(column) >= 0.5 else Scheme.WORDS


def _holds_chunks(column: Column) -> bool:
    types = {tag[2:] for tag in column if tag != "O"}
    return "NP" in types and types <= _PHRASE_TYPES


def _counts_words(column: Column) -> bool:
    numbers = [int(cell) for cell in column if re.fullmatch(r"\d{1,9}", cell)]
    return sum(right in (0, 1, left + 1) for left, right in pairwise([0, *numbers])) * 2 > len(column)
