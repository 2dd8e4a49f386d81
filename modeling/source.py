"""What the encoder made of some windows. `history.py` names the dimensions."""

from dataclasses import dataclass, fields
from typing import Self

from torch import Tensor

from .backbone import Stacks


@dataclass
class Rows:
    """Tensors that share their first dimension, and values that hold for all their rows."""

    def __getitem__(self, rows: Tensor | slice) -> Self:
        values = (getattr(self, field.name) for field in fields(self))
        return type(self)(*(value[rows] if isinstance(value, Tensor) else value for value in values))


@dataclass
class Source(Rows):
    """The paper's D: some windows as the encoder has read them, which the decoder copies."""

    input_ids: Tensor  # (windows, pieces)
    attention_mask: Tensor  # (windows, pieces)
    gaps: Tensor  # (windows, pieces): the flags of the gap before each piece
    copy_range: Tensor  # (windows, 2): the first piece to copy, and the closing one
    states: Tensor  # (windows, pieces, width): for the decoder
    pointers: Tensor  # (windows, pieces, width): the same, as the heads read them
    sides: Tensor  # (windows, pieces, 2 * width): the pointers on both sides of the gap before each piece
    stacks: Stacks
    type_count: int
    types: Tensor | None = None  # (windows, types, size + 1): the rows of entity labels that were named
    relations: Tensor | None = None  # (windows, classes, size + 1): those of named relations
    eagerness: float = 0.0  # What decoding adds to the score of a `[*` when it chooses. No probability changes.
