"""The state of decoding a batch of windows, each of which may be at a different step."""

from dataclasses import dataclass, fields
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache

from .history import COPY, IGNORED, History, Rows, Source
from .network import ASPNetwork


def check_finite(states: Tensor) -> None:
    if not states.isfinite().all():
        raise FloatingPointError("The backbone overflowed. T5 is prone to that in float16; use bfloat16 or float32.")


@dataclass
class Trace(Rows):
    """What was decided at each step."""

    actions: Tensor  # (windows, steps), padded with IGNORED
    choices: Tensor  # (windows, steps): the pairing and type that a `]` has, or would have had
    probabilities: Tensor  # (windows, steps): of the action, with its choice
    states: Tensor  # (windows, steps, width)

    def resized(self, length: int) -> "Trace":
        more = length - self.actions.shape[1]
        rest = (pad(self.choices, (0, more)), pad(self.probabilities, (0, more)), pad(self.states, (0, 0, 0, more)))
        return Trace(pad(self.actions, (0, more), value=IGNORED), *rest)

    @classmethod
    def stack(cls, rows: list[Self]) -> Self:
        def padded(name: str) -> Tensor:
            fill = IGNORED if name == "actions" else 0
            return pad_sequence([getattr(row, name) for row in rows], batch_first=True, padding_value=fill)

        return cls(*(padded(field.name) for field in fields(cls)))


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
        none = source.gaps[:, :0]
        self.trace = Trace(none, none, none.float(), source.pointers[:, :0])
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        self.action_probabilities = none.float()  # (rows, chunk, 3): at the steps last looked at.
        self.unused = self.settled  # How many of those each row did not accept.
        self.finished: dict[int, Trace] = {}
        self.passes = 0

    def __len__(self) -> int:
        return len(self.windows)

    def look(self, guesses: Tensor) -> tuple[Tensor, History]:
        """Score the next steps as if the `guesses` (rows, chunk) were taken at them.

        Returns:
            The log-probabilities (rows, chunk, 3) of the basic actions, and the history that was assumed.
        """
        steps = self.next_steps(guesses.shape[1])
        cached = self.cache.get_seq_length()
        trace = self.trace = self.trace.resized(cached + steps.shape[1])
        history = History.of(trace.actions.scatter_(1, steps, guesses), self.source)
        mask = torch.arange(trace.actions.shape[1], device=steps.device) >= cached - self.settled[:, None]
        states = self.network.decode(self.source, history, steps, self.cache, mask if cached else None)
        check_finite(states)
        trace.states.scatter_(1, steps[..., None].expand_as(states), states)
        self.passes += len(self)
        return self._score(history, steps), history

    def accept(self, counts: Tensor, last: Tensor) -> None:
        """Make the first `counts` steps that were looked at final, with the action `last` at the last of them."""
        trace, chunk = self.trace, self.action_probabilities.shape[1]
        steps, self.unused = self.next_steps(chunk), chunk - counts
        self.settled = self.settled + counts
        trace.actions.scatter_(1, self.settled[:, None] - 1, last[:, None])
        taken = trace.actions.gather(1, steps).clamp(min=0)
        trace.probabilities.scatter_(1, steps, self.action_probabilities.gather(2, taken[..., None])[..., 0])
        later = torch.arange(trace.actions.shape[1], device=steps.device) >= self.settled[:, None]
        trace.actions.masked_fill_(later, IGNORED)

    def next_steps(self, count: int) -> Tensor:
        return self.settled[:, None] + torch.arange(count, device=self.settled.device)

    def is_complete(self) -> Tensor:
        start, end = self.source.copy_range.unbind(1)
        return (self.trace.actions == COPY).sum(1) > end - start

    def retire(self, rows: Tensor) -> None:
        """Record these rows as the results of their windows."""
        for row, window, length in torch.stack([rows, self.windows[rows], self.settled[rows]], dim=1).tolist():
            self.finished[window] = self.trace[row][:length]

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows, in this order."""
        self.source, self.trace = self.source[rows], self.trace[rows]
        self.windows, self.settled = self.windows[rows], self.settled[rows]
        self.action_probabilities, self.unused = self.action_probabilities[rows], self.unused[rows]
        self.cache.reorder_cache(rows)

    def drop_complete(self) -> Tensor:
        """Retire the complete rows, ready the others for the next look, and return the numbers that those had."""
        complete = self.is_complete()
        going = (~complete).nonzero()[:, 0]
        if len(going) < len(self):
            self.retire(complete.nonzero()[:, 0])
            self.keep(going)
        if self.unused.any():
            self._align_cache()
        return going

    def result(self) -> Trace:
        return Trace.stack([trace for _, trace in sorted(self.finished.items())])

    def _score(self, history: History, steps: Tensor) -> Tensor:
        config, trace = self.network.config, self.trace
        reach = min(config.reach, history.open_steps.shape[1])
        scores = allowed = self.network.heads.brackets(self.source, trace.states, history, steps, reach)
        trace.choices.scatter_(1, steps, scores.close.argmax(-1))
        # A `]` must differ from those before it in its gap, so each round settles one more of every run.
        for depth in range(1, int(history.closes_here.gather(1, steps).max()) + 1 if config.nested else 1):
            allowed = scores.without_repeats(trace.choices, history, steps, depth)
            trace.choices.scatter_(1, steps, allowed.close.argmax(-1))
        basic = allowed.basic()
        normalizer = basic.logsumexp(-1, keepdim=True)
        with_choice = torch.cat([basic[..., :2], allowed.close.amax(-1, keepdim=True)], dim=-1)
        self.action_probabilities = (with_choice - normalizer).exp()
        return basic - normalizer

    def _align_cache(self) -> None:
        """Shift each row's final steps to the right edge, over the steps that were looked at in vain."""
        length = int(self.settled.max())
        first = self.cache.get_seq_length() - self.unused[:, None] - length
        slots = (first + torch.arange(length, device=first.device)).clamp(min=0)[:, None, :, None]
        for layer in self.cache.self_attention_cache.layers:
            index = slots.to(layer.keys.device).expand(-1, layer.keys.shape[1], -1, layer.keys.shape[3])
            layer.keys, layer.values = layer.keys.gather(2, index), layer.values.gather(2, index)
        self.trace = self.trace.resized(length)
