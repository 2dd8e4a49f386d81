"""Drafted decoding: check a guess of all brackets in one pass, and mend it where greedy decoding disagrees.

Everything up to a window's first disagreement is what the stepwise loop would have done, because the decoder is causal
and only basic actions are fed back. So the result does not depend on the draft; only the number of passes does.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from .history import CLOSE, COPY, IGNORED, OPEN, Steps, shifted
from .network import ASPNetwork
from .source import Rows, Source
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
        gaps = torch.arange(1, self.opens.shape[1] + 1, device=self.opens.device)
        # The last bracket up to each gap, by a number that grows with the gap and is odd for a `[*`.
        latest = (gaps * 2 * self.closes.maximum(self.opens).sign() + self.opens).cummax(1).values
        return Draft(self.closes * (shifted(latest, 0) & 1), self.opens)

    def ends(self, source: Source) -> Tensor:
        """(windows, pieces): how many steps it takes to copy each piece."""
        pieces = torch.arange(self.opens.shape[1], device=self.opens.device)
        is_context = pieces.clamp(*source.copy_range.split_with_sizes([1, 1], dim=1)) != pieces
        return (self.closes + self.opens + 1).masked_fill_(is_context, 0).cumsum(1)

    def actions(self, ends: Tensor, steps: Tensor) -> Tensor:
        """(windows, chunk): the drafted actions at these steps."""
        gap = torch.searchsorted(ends, steps, right=True).clamp_(max=ends.shape[1] - 1)
        left = ends.gather(1, gap) - 1 - steps  # How many more steps the gap has.
        actions = torch.full_like(steps, CLOSE).masked_fill_(left <= self.opens.gather(1, gap), OPEN)
        return actions.masked_fill_(left == 0, COPY).masked_fill_(left < 0, IGNORED)

    def mend(self, now: Steps, wrong: Tensor, best: Tensor) -> None:
        """Take the model's word at the first `wrong` step of each gap.

        Past the first disagreement its word rests on a faulty prefix, but is still a better guess than the draft's.
        """
        gaps, chunk = now.position, wrong.shape[1]
        order = torch.arange(chunk, device=gaps.device).where(wrong, chunk)
        first = torch.full_like(self.opens, chunk).scatter_reduce(1, gaps, order, "amin")
        row, index = (wrong & (first.gather(1, gaps) == order)).nonzero(as_tuple=True)
        gap, action = gaps[row, index], best[row, index]
        self.closes[row, gap] = now.closes_here[row, index] + (action == CLOSE)
        self.opens[row, gap] = self.opens[row, gap].where(action == CLOSE, (action == OPEN).long())


def decode_drafted(network: ASPNetwork, source: Source, draft: Draft | None = None) -> tuple[Trace, int]:
    """The trace of greedy decoding, and how many passes over a window it took."""
    draft = draft or Draft.guess(network, source)
    state = DecodingState(network, source)
    while len(state):
        tried = draft if network.config.nested else draft.flattened()
        ends = tried.ends(state.source)
        remaining = ends[:, -1] - state.settled
        steps = state.next_steps(_lookahead(remaining))
        guesses = tried.actions(ends, steps)
        log_probabilities, now = state.look(steps, guesses)
        best = log_probabilities.argmax(-1)
        wrong = (best != guesses) & (guesses != IGNORED)
        counts = remaining.clamp(max=steps.shape[1])
        if wrong.any():
            counts = counts.minimum((wrong.cumsum(1) == 0).sum(1) + 1)
            draft.mend(now, wrong, best)
        state.accept(counts, best)
        if (going := state.drop_complete()) is not None:
            draft = draft[going]
    return state.result(), state.passes


def _lookahead(remaining: Tensor) -> int:
    """Look at all that remains of short windows, and at a stretch of long ones."""
    longest, stretch = int(remaining.max()), max(_LEAST_LOOKAHEAD, _STEPS_PER_PASS // len(remaining))
    return longest if longest <= 3 * stretch else stretch
