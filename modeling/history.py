"""What the encoder made of some windows, and what a sequence of actions over them implies.

Dimensions, here and in the other modules:
    windows, pieces  The encoder's rows and their positions.
    steps            The decoder's positions. The state at a step predicts that step's action.
    chunk            Some consecutive steps of each window.
    reach, types     The recent `[*` that a `]` may pick, latest first, and the labels that it may give.
    width, size      The hidden size of the backbone, and that of the heads.
"""

from dataclasses import dataclass, fields
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad

# These numbers are the processor's too.
COPY, OPEN, CLOSE = range(3)
MAY_OPEN, MAY_CLOSE, OWNED = 1, 2, 4
IGNORED = -100
# Finite, so that a step with no allowed `]` has no NaN in its gradient.
FORBIDDEN = -1e9


def take(values: Tensor, index: Tensor) -> Tensor:
    """For each window, the entries of `values` at `index`: (windows, n, ...), (windows, *m) -> (windows, *m, ...)."""
    rows = torch.arange(len(values), device=index.device).view(-1, *[1] * (index.dim() - 1))
    return values.flatten(0, 1).index_select(0, (rows * values.shape[1] + index).flatten()).unflatten(0, index.shape)


def count_before(mask: Tensor) -> Tensor:
    return mask.cumsum(1) - mask.long()


def last_before(mask: Tensor) -> Tensor:
    """At each position, the latest earlier one where the mask is set, or -1."""
    positions = torch.arange(mask.shape[1], device=mask.device).where(mask, -1)
    return pad(positions.cummax(1).values, (1, -1), value=-1)


@dataclass
class Rows:
    """Tensors that share their first dimension, and values that hold for all their rows."""

    def __getitem__(self, rows: Tensor | slice) -> Self:
        values = (getattr(self, field.name) for field in fields(self))
        return type(self)(*(value[rows] if isinstance(value, Tensor) else value for value in values))


@dataclass
class Source(Rows):
    input_ids: Tensor  # (windows, pieces)
    attention_mask: Tensor  # (windows, pieces)
    gaps: Tensor  # (windows, pieces): the flags of the gap before each piece
    copy_range: Tensor  # (windows, 2): the first piece to copy, and the closing one
    states: Tensor  # (windows, pieces, width): for the decoder
    pointers: Tensor  # (windows, pieces, width): the same, as the heads read them
    type_count: int
    types: Tensor | None = None  # (windows, types, size + 1): the rows of entity labels that were named
    relations: Tensor | None = None  # (windows, classes, size + 1): those of named relations

    def around(self, positions: Tensor) -> list[Tensor]:
        """The encoder's view on both sides of the gaps before these pieces."""
        return [take(self.pointers, (positions - 1).clamp(min=0)), take(self.pointers, positions)]


@dataclass
class History:
    """What came before each step. It depends on the basic actions alone, never on pairings, labels or links."""

    actions: Tensor  # (windows, steps)
    position: Tensor  # (windows, steps): the next piece to copy
    opens: Tensor  # (windows, steps): how many `[*` came before
    closes: Tensor  # (windows, steps): how many `]` came before
    closes_here: Tensor  # (windows, steps): how many `]` came directly before
    previous: Tensor  # (windows, steps): the action before
    open_steps: Tensor  # (windows, opens): the step of each `[*`, padded with other steps

    @classmethod
    def of(cls, actions: Tensor, source: Source) -> Self:
        start, end = source.copy_range.split(1, dim=1)
        is_open, is_close = actions == OPEN, actions == CLOSE
        most_opens = max(1, int(is_open.sum(1).max()))
        return cls(
            actions=actions,
            position=(start + count_before(actions == COPY)).clamp(max=end),
            opens=count_before(is_open),
            closes=count_before(is_close),
            closes_here=torch.arange(actions.shape[1], device=actions.device) - 1 - last_before(~is_close),
            previous=pad(actions, (1, -1), value=IGNORED),
            open_steps=is_open.byte().argsort(dim=1, descending=True, stable=True)[:, :most_opens],
        )

    def open_step(self, pairings: Tensor) -> Tensor:
        """(windows, steps): the step of the `[*` that each step would pick with these pairings."""
        return self.open_steps.gather(1, (self.opens - 1 - pairings).clamp(min=0))
