"""One column of labels: whether a column is one, and the spans that it marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import multimode

from ..tags import OUTSIDE, STANDARD, Spelling, are_bare_labels, find_spelling, spans_from_bare_labels
from ..tokenized import WordSpan

Column = Sequence[str]

_PHRASE_TYPES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}


class Scheme(Enum):
    BARE = auto()  # O PER PER, where equal neighbours make one span
    WORDS = auto()  # DT NNP NNP, where each word is a span


@dataclass(frozen=True)
class Layer:
    """A column of labels.

    Attributes:
        allows_blanks: Whether an empty cell means `O`, which it does in a column that has no `O`.
        prefix: What goes before the types of its spans.
    """

    column: int
    scheme: Scheme | Spelling
    allows_blanks: bool
    prefix: str = ""

    @classmethod
    def of(cls, index: int, column: Column, prefix: str = "") -> "Layer":
        return cls(index, _scheme(column), "O" not in column, prefix)

    def fault_in(self, cells: Sequence[str]) -> str | None:
        cell = cells[self.column]
        if isinstance(self.scheme, Scheme) or (self.scheme.standard(cell) and (cell or self.allows_blanks)):
            return None
        return f"{cell!r} in column {self.column + 1} is not a tag such as O, {self.scheme.example}"

    def decode(self, rows: Sequence[Sequence[str]]) -> list[WordSpan]:
        cells = [row[self.column] for row in rows]
        if isinstance(self.scheme, Spelling):
            spans = self.scheme.decode(cells)
        elif self.scheme is Scheme.BARE:
            spans = spans_from_bare_labels(cells)
        else:
            spans = [WordSpan(index, index + 1, cell) for index, cell in enumerate(cells) if cell not in ("_", "")]
        return [WordSpan(start, end, f"{self.prefix}{label or ''}" or None) for start, end, label in spans]


def is_evidently_tags(column: Column, may_be_prose: bool) -> bool:
    """Lines of prose can end alike too, as in `an E-mail`, so something that only tags have is asked for."""
    scheme, labels = _scheme(column), set(column) - set(OUTSIDE)
    if isinstance(scheme, Scheme):
        is_mostly_outside = sum(map(column.count, "Oo")) > 1 and not may_be_prose
        return scheme is Scheme.BARE and (is_mostly_outside or all(map(is_capitals, labels)))
    tags = [tag for label in labels if (tag := scheme.standard(label))]
    if "O" in column or ("o" in column and tags):
        return True
    combine = any if scheme is STANDARD and not may_be_prose else all
    return any(combine((tag[0] in "BI", is_capitals(tag[2:]))) for tag in tags)


def is_capitals(label: str) -> bool:
    return len(label) > 1 and label.isupper()


def holds_chunks(column: Column) -> bool:
    types = {tag[2:] for tag in column if tag != "O"}
    return "NP" in types and types <= _PHRASE_TYPES


def _scheme(column: Column) -> Scheme | Spelling:
    spelling = find_spelling(column) if any(column) else None
    # Single letters are tags only beside O: a column of B, I and S could be anything.
    if spelling and ("O" in column or any(len(cell) > 1 and spelling.standard(cell) for cell in column)):
        return spelling
    if {"O", "o"} & set(multimode(column)):
        return Scheme.BARE if are_bare_labels(column) else STANDARD
    is_dense = column.count("O") * 5 >= len(column) and all(map(is_capitals, set(column) - {"O"}))
    return Scheme.BARE if is_dense and are_bare_labels(column) else Scheme.WORDS
