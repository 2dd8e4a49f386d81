"""Decoding one action a step: the plain greedy loop, and beam search."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from .history import COPY
from .network import ASPNetwork
from .source import Source
from .state import DecodingState, Trace, check_finite


def decode_stepwise(network: ASPNetwork, source: Source) -> tuple[Trace, int]:
    """The trace of greedy decoding, and how many passes over a window it took."""
    state = DecodingState(network, source)
    while len(state):
        log_probabilities = _look_at_next(state)
        state.accept(torch.ones_like(state.settled), log_probabilities.argmax(-1))
        state.drop_complete()
    return state.result(), state.passes


def decode_beams(network: ASPNetwork, source: Source, beams: int) -> tuple[Trace, int]:
    """Search for the likeliest sequence of basic actions; each `]` takes its likeliest pairing and type."""
    windows = torch.arange(len(source.gaps), device=source.gaps.device)
    state = DecodingState(network, source[windows.repeat_interleave(beams)])
    state.windows = windows.repeat_interleave(beams)
    totals = one_hot(torch.zeros_like(windows), beams).log()  # (windows, beams): one beam is alive at first
    records = torch.full_like(totals[:, 0], -torch.inf)  # (windows,): the best complete sequence so far
    while len(state):
        log_probabilities = _look_at_next(state)
        check_finite(log_probabilities)  # Or no beam would ever be the best.
        totals, picks = (totals[..., None] + log_probabilities.view(-1, beams, 3)).flatten(1).topk(beams)
        rows = torch.arange(len(state), device=picks.device).view(-1, beams)
        state.keep(rows.gather(1, picks // 3).flatten())
        state.accept(torch.ones_like(state.settled), picks.view(-1, 1) % 3)

        complete = state.is_complete().view(-1, beams)
        best, beam = totals.where(complete, -torch.inf).max(1)
        state.retire(rows.gather(1, beam[:, None])[best > records, 0])
        records, totals = records.maximum(best), totals.where(~complete, -torch.inf)
        # Totals only fall, so a window is done once no open beam is ahead of its record.
        going = totals.amax(1) > records
        if not going.all():
            state.keep(rows[going].flatten())
            totals, records = totals[going], records[going]
    return state.result(), state.passes


def _look_at_next(state: DecodingState) -> Tensor:
    steps = state.next_steps(1)
    return state.look(steps, torch.full_like(steps, COPY))[0]
