"""The paper's y before step i: the actions so far, and what follows from them, such as the open brackets.

Dimensions, here and in the other modules:
    windows, pieces  The encoder's rows and their positions.
    steps            The decoder's positions. The state at a step predicts that step's action.
    chunk            Some consecutive steps of each window.
    reach, types     The recent `[*` that a `]` may pick, latest first, and the labels that it may give.
    width, size      The hidden size of the backbone, and that of the heads.
"""

from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from .source import Source

# These numbers are the processor's too.
COPY, OPEN, CLOSE = range(3)
MAY_OPEN, MAY_CLOSE, OWNED = 1, 2, 4
IGNORED = -100
# Finite, so that a step with no allowed `]` has no NaN in its gradient.
FORBIDDEN = -1e9


def take(values: Tensor, index: Tensor) -> Tensor:
    """For each window, the entries of `values` at `index`: (windows, n[, d]), (windows, *m) -> (windows, *m[, d])."""
    if len(values) == 1 and values.dim() == 3:
        return torch.embedding(values[0], index)
    if values.dim() == 2:
        return values.gather(1, index.flatten(1)).view_as(index)
    rows = torch.arange(0, values.shape[:2].numel(), values.shape[1], device=index.device)
    return torch.embedding(values.flatten(0, 1), index + rows.view(-1, *[1] * (index.dim() - 1)))


def last_before(mask: Tensor) -> Tensor:
    """At each position, the latest earlier one where the mask is set, or -1."""
    positions = torch.arange(mask.shape[1], device=mask.device).where(mask, -1)
    return shifted(positions.cummax(1).values, -1)


def shifted(values: Tensor, first: int) -> Tensor:
    """At each position, the value before it."""
    return pad(values, (1, -1), value=first)


class Steps(NamedTuple):
    """The history at some steps, each (windows, chunk). The fields are `History`'s."""

    step: Tensor
    action: Tensor
    position: Tensor
    opens: Tensor
    closes: Tensor
    closes_here: Tensor
    previous: Tensor


class History:
    """What came before each step. It depends on the basic actions alone, never on pairings, labels or links.

    Each part is (windows, steps), and is worked out when it is first needed.
    """

    def __init__(self, actions: Tensor, source: Source) -> None:
        self.actions, self.copy_range = actions, source.copy_range

    @cached_property
    def previous(self) -> Tensor:
        return shifted(self.actions, IGNORED)

    @cached_property
    def position(self) -> Tensor:
        """The next piece to copy."""
        start, end = self.copy_range.split_with_sizes([1, 1], dim=1)
        return (self.previous == COPY).cumsum(1).add_(start).minimum(end)

    @cached_property
    def opens(self) -> Tensor:
        """How many `[*` came before."""
        return (self.previous == OPEN).cumsum(1)

    @cached_property
    def closes(self) -> Tensor:
        """How many `]` came before."""
        return (self.previous == CLOSE).cumsum(1)

    @cached_property
    def closes_here(self) -> Tensor:
        """How many `]` came directly before."""
        return self.closes - self.closes.clone().masked_fill_(self.previous == CLOSE, 0).cummax(1).values

    @cached_property
    def open_steps(self) -> Tensor:
        """(windows, opens): the step of each `[*` that a later step can close, padded with the last step."""
        numbers = torch.arange(1, max(1, int(self.opens.max())) + 1, device=self.opens.device)
        return torch.searchsorted(self.opens, numbers.expand(len(self.opens), -1).contiguous()).sub_(1)

    def at(self, steps: Tensor) -> Steps:
        parts = (self.actions, self.position, self.opens, self.closes, self.closes_here, self.previous)
        return Steps(steps, *(part.gather(1, steps) for part in parts))

    def open_step(self, pairings: Tensor) -> Tensor:
        """(windows, steps): the step of the `[*` that each step would pick with these pairings."""
        return self.open_steps.gather(1, (self.opens - 1 - pairings).clamp(min=0))
