"""The state of decoding a batch of windows, each of which may be at a different step."""

import math
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import DynamicCache, EncoderDecoderCache

from .history import COPY, IGNORED, OPEN, History, Steps
from .network import ASPNetwork
from .source import Rows, Source


def check_finite(states: Tensor) -> None:
    if not math.isfinite(states.sum(dtype=torch.float32).item()):
        raise FloatingPointError("The backbone overflowed. T5 is prone to that in float16; use bfloat16 or float32.")


@dataclass
class Trace(Rows):
    """What was decided at each step."""

    actions: Tensor  # (windows, steps), padded with IGNORED
    choices: Tensor  # (windows, steps): the pairing and type that a `]` has, or would have had
    probabilities: Tensor  # (windows, steps): of the action, with its choice
    states: Tensor  # (windows, steps, width)

    @classmethod
    def blank(cls, source: Source, length: int) -> Self:
        shape, pointers = (len(source.gaps), length), source.pointers
        probabilities = pointers.new_zeros(shape, dtype=torch.float32)
        states = pointers.new_zeros(*shape, pointers.shape[2])
        return cls(source.gaps.new_full(shape, IGNORED), source.gaps.new_zeros(shape), probabilities, states)

    def resized(self, length: int) -> "Trace":
        more = length - self.actions.shape[1]
        rest = (pad(self.choices, (0, more)), pad(self.probabilities, (0, more)), pad(self.states, (0, 0, 0, more)))
        return Trace(pad(self.actions, (0, more), value=IGNORED), *rest)


class DecodingState:
    """Holds the unfinished windows. `look` scores some steps of each, and `accept` makes the first of them final.

    The cache holds each window's final steps flush right: T5's position bias counts slots, so padding may precede
    them but never interrupt them.
    """

    def __init__(self, network: ASPNetwork, source: Source) -> None:
        self.network = network
        self.source = source
        self.windows = torch.arange(len(source.gaps), device=source.gaps.device)  # Which window each row decodes.
        self.settled = torch.zeros_like(self.windows)  # How many of each row's steps are final.
        self.trace: Trace  # From the first look on.
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        self.steps = self.settled  # (rows, chunk): those last looked at.
        self.action_probabilities = self.settled  # (rows, chunk, 3): at those steps.
        self.unused = self.settled  # How many of them each row did not accept.
        self.finished: list[tuple[Tensor, Trace]] = []  # Windows and their results; a later one replaces an earlier.
        self.passes = 0

    def __len__(self) -> int:
        return len(self.windows)

    def look(self, steps: Tensor, guesses: Tensor) -> tuple[Tensor, Steps]:
        """Score the `next_steps` as if the `guesses` (rows, chunk) were taken at them.

        Returns:
            The log-probabilities (rows, chunk, 3) of the basic actions, and the history that was assumed at the steps.
        """
        self.steps, cached = steps, self.cache.get_seq_length()
        length = cached + steps.shape[1]
        trace = self.trace = self.trace.resized(length) if cached else Trace.blank(self.source, length)
        history = History(trace.actions.scatter_(1, steps, guesses), self.source)
        now, mask = history.at(steps), None
        if cached and len(self) > 1:
            mask = torch.arange(trace.actions.shape[1], device=steps.device) >= cached - self.settled[:, None]
        states = self.network.decode(self.source, now, self.cache, mask)
        trace.states.scatter_(1, steps[..., None].expand_as(states), states)
        self.passes += len(self)
        return self._score(history, now), now

    def accept(self, counts: Tensor, actions: Tensor) -> None:
        """Make the first `counts` steps that were looked at final, with these `actions` (rows, chunk) at them."""
        self.settled, self.unused = self.settled + counts, actions.shape[1] - counts
        in_vain, taken = self.steps >= self.settled[:, None], self.action_probabilities.gather(2, actions[..., None])
        self.trace.actions.scatter_(1, self.steps, actions.masked_fill(in_vain, IGNORED))
        self.trace.probabilities.scatter_(1, self.steps, taken[..., 0].masked_fill_(in_vain, 0))

    def next_steps(self, count: int) -> Tensor:
        return self.settled[:, None] + torch.arange(count, device=self.settled.device)

    def is_complete(self) -> Tensor:
        return (self.trace.actions == COPY).count_nonzero(1) > self.source.copy_range.diff()[:, 0]

    def retire(self, rows: Tensor) -> None:
        """Record these rows as the results of their windows."""
        if len(rows):
            self.finished.append((self.windows[rows], self.trace[rows].resized(int(self.settled[rows].max()))))

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows, in this order."""
        self.source, self.trace = self.source[rows], self.trace[rows]
        self.windows, self.settled, self.steps = self.windows[rows], self.settled[rows], self.steps[rows]
        self.action_probabilities, self.unused = self.action_probabilities[rows], self.unused[rows]
        self.cache.reorder_cache(rows)

    def drop_complete(self) -> Tensor | None:
        """Retire the complete rows and ready the others. If only some go on, return the numbers that those had."""
        complete, going = self.is_complete(), None
        count = int(complete.count_nonzero())
        if count == len(self):
            length = int(self.settled.max())
            is_tight = length == self.trace.actions.shape[1]
            self.finished.append((self.windows, self.trace if is_tight else self.trace.resized(length)))
            self.windows = self.windows[:0]
            return None
        if count:
            self.retire(complete.nonzero()[:, 0])
            self.keep(going := (~complete).nonzero()[:, 0])
        if self.unused.any():
            self._align_cache()
        return going

    def result(self) -> Trace:
        if len(self.finished) == 1:  # All the windows, and still in their order.
            return self.finished[0][1]
        length = max(trace.actions.shape[1] for _, trace in self.finished)
        count = max(int(windows.max()) for windows, _ in self.finished) + 1
        whole = self.finished[0][1].resized(length)[self.windows.new_zeros(count)]
        for windows, trace in self.finished:
            for name, rows in vars(trace.resized(length)).items():
                getattr(whole, name)[windows] = rows
        return whole

    def _score(self, history: History, now: Steps) -> Tensor:
        config, trace, steps = self.network.config, self.trace, now.step
        reach = min(config.reach, history.open_steps.shape[1])
        scores = allowed = self.network.heads.brackets(self.source, trace.states, history, now, reach)
        likeliest, choices = scores.close.max(-1, keepdim=True)
        trace.choices.scatter_(1, steps, choices[..., 0])
        # A `]` must differ from those before it in its gap, so each round settles one more of every run.
        for depth in range(1, int(now.closes_here.max()) + 1 if config.nested else 1):
            allowed = scores.without_repeats(trace.choices, now, depth)
            likeliest, choices = allowed.close.max(-1, keepdim=True)
            trace.choices.scatter_(1, steps, choices[..., 0])
        basic = allowed.basic()
        log_probabilities = basic.log_softmax(-1)
        # That of a copy, which scores 0, is what every score is normalised by.
        with_choice = torch.cat([basic[..., :2], likeliest], dim=-1)
        self.action_probabilities = with_choice.add_(log_probabilities[..., :1]).exp_()
        log_probabilities[..., OPEN] += self.source.eagerness
        return log_probabilities

    def _align_cache(self) -> None:
        """Shift each row's final steps to the right edge, over the steps that were looked at in vain."""
        length = int(self.settled.max())
        first = self.cache.get_seq_length() - self.unused[:, None] - length
        slots = (first + torch.arange(length, device=first.device)).clamp(min=0)[:, None, :, None]
        for layer in self.cache.self_attention_cache.layers:
            index = slots.to(layer.keys.device).expand(-1, layer.keys.shape[1], -1, layer.keys.shape[3])
            layer.keys, layer.values = layer.keys.gather(2, index), layer.values.gather(2, index)
        self.trace = self.trace.resized(length)
