"""Drafted decoding: check a guess of all brackets in one pass, and mend it where greedy decoding disagrees.

Everything up to a window's first disagreement is what the stepwise loop would have done, because the decoder is causal
and only basic actions are fed back. So the result does not depend on the draft; only the number of passes does.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from .history import CLOSE, COPY, IGNORED, OPEN, History, Rows, Source, last_before
from .network import ASPNetwork
from .state import DecodingState, Trace

# Steps after a disagreement are computed in vain, whereas each pass has a fixed cost, here estimated in steps.
_STEPS_PER_PASS = 192
_LEAST_LOOKAHEAD = 24


@dataclass
class Draft(Rows):
    closes: Tensor  # (windows, pieces): how many `]` the gap before each piece holds
    opens: Tensor  # (windows, pieces): 1 if it holds a `[*`

    @classmethod
    def guess(cls, network: ASPNetwork, source: Source) -> Self:
        guesses = network.heads.draft(source).argmax(-1) if network.config.draft_head else torch.zeros_like(source.gaps)
        return cls(guesses // 2, guesses % 2)

    def flattened(self) -> "Draft":
        """Without the `]` that have no `[*` to close when spans cannot nest. A mended `[*` may yet revive them."""
        is_open = last_before(self.opens > 0) >= last_before(self.closes > 0).clamp(min=0)
        return Draft(self.closes * is_open, self.opens)

    def actions(self, source: Source, steps: Tensor) -> Tensor:
        """(windows, chunk): the drafted actions at these steps."""
        ends = self._ends(source)
        gap = torch.searchsorted(ends, steps, right=True).clamp(max=ends.shape[1] - 1)
        left = ends.gather(1, gap) - 1 - steps  # How many more steps the gap has.
        actions = torch.where(left == 0, COPY, torch.where(left <= self.opens.gather(1, gap), OPEN, CLOSE))
        return actions.where(left >= 0, IGNORED)

    def lengths(self, source: Source) -> Tensor:
        return self._ends(source)[:, -1]

    def mend(self, history: History, steps: Tensor, wrong: Tensor, best: Tensor) -> None:
        """Take the model's word at the first `wrong` step of each gap.

        Past the first disagreement its word rests on a faulty prefix, but is still a better guess than the draft's.
        """
        gaps = history.position.gather(1, steps)
        order = torch.arange(steps.shape[1], device=steps.device).where(wrong, steps.shape[1])
        first = torch.full_like(self.opens, steps.shape[1]).scatter_reduce(1, gaps, order, "amin")
        row, index = (wrong & (first.gather(1, gaps) == order)).nonzero(as_tuple=True)
        gap, action = gaps[row, index], best[row, index]
        self.closes[row, gap] = history.closes_here[row, steps[row, index]] + (action == CLOSE)
        self.opens[row, gap] = self.opens[row, gap].where(action == CLOSE, (action == OPEN).long())

    def _ends(self, source: Source) -> Tensor:
        """(windows, pieces): how many steps it takes to copy each piece."""
        pieces = torch.arange(self.opens.shape[1], device=self.opens.device)
        copied = (source.copy_range[:, :1] <= pieces) & (pieces <= source.copy_range[:, 1:])
        return ((self.closes + self.opens + 1) * copied).cumsum(1)


def decode_drafted(network: ASPNetwork, source: Source, draft: Draft | None = None) -> tuple[Trace, int]:
    """The trace of greedy decoding, and how many passes over a window it took."""
    draft = draft or Draft.guess(network, source)
    state = DecodingState(network, source)
    while len(state):
        tried = draft if network.config.nested else draft.flattened()
        remaining = tried.lengths(state.source) - state.settled
        steps = state.next_steps(_lookahead(remaining))
        guesses = tried.actions(state.source, steps)
        log_probabilities, history = state.look(guesses)
        best = log_probabilities.argmax(-1)
        wrong = (best != guesses) & (guesses != IGNORED)
        counts = ((wrong.cumsum(1) == 0).sum(1) + 1).minimum(remaining).clamp(max=steps.shape[1])
        draft.mend(history, steps, wrong, best)
        state.accept(counts, best.gather(1, counts[:, None] - 1)[:, 0])
        draft = draft[state.drop_complete()]
    return state.result(), state.passes


def _lookahead(remaining: Tensor) -> int:
    """Look at all that remains of short windows, and at a stretch of long ones."""
    longest, stretch = int(remaining.max()), max(_LEAST_LOOKAHEAD, _STEPS_PER_PASS // len(remaining))
    return longest if longest <= 3 * stretch else stretch
