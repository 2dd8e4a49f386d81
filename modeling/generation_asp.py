"""Prediction: decode windows in batches of like length, then link the mentions of each document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers.utils import ModelOutput

from .drafting import decode_drafted
from .history import CLOSE, FORBIDDEN, IGNORED, History, Source, take
from .linking import choose_links
from .links import Mentions
from .network import ASPNetwork
from .search import decode_beams, decode_stepwise
from .state import Trace, check_finite

DECODINGS = ("drafted", "stepwise")
_BY_PIECE = ("input_ids", "attention_mask", "gaps", "annotations", "entity_names", "relation_names")


@dataclass
class ASPPrediction(ModelOutput):
    """What `generate` returns, for the processor's `batch_decode`.

    Attributes:
        actions: (windows, steps): copy 0, `[*` 1, `]` 2, padding -100.
        pairings: (windows, steps): for each `]`, how many other `[*` came since its own.
        entity_types: (windows, steps): for each `]`, its label.
        span_scores: (windows, steps): for each `]`, the probability of it and its `[*`.
        links: (links, 3): head mention, tail mention and label.
        link_scores: (links,)
        passes: How many times the decoder ran over a window, summed over the windows.
        antecedents: (mentions, options): for coreference, each mention itself and then its likeliest antecedents, from
            which the processor can make clusters that respect the names in the text.
        antecedent_scores: (mentions, options): their probabilities.
    """

    actions: Tensor | None = None
    pairings: Tensor | None = None
    entity_types: Tensor | None = None
    span_scores: Tensor | None = None
    links: Tensor | None = None
    link_scores: Tensor | None = None
    passes: Tensor | None = None
    antecedents: Tensor | None = None
    antecedent_scores: Tensor | None = None


class ASPGenerator(ASPNetwork):
    @classmethod
    def can_generate(cls) -> bool:
        """This `generate` is not the library's, and has no use for a generation config."""
        return False

    @torch.no_grad()
    def generate(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        gaps: Tensor,
        copy_range: Tensor,
        places: Tensor,
        annotations: Tensor | None = None,
        given_actions: Tensor | None = None,
        given_pairings: Tensor | None = None,
        entity_names: Tensor | None = None,
        relation_names: Tensor | None = None,
        *,
        decoding: str = "drafted",
        num_beams: int = 1,
        batch_size: int = 16,
        relation_threshold: float | None = None,
    ) -> ASPPrediction:
        """Predict the structure of the processor's output. The tensors are those of `forward`.

        Args:
            given_actions: With `given_pairings`, the brackets of the windows whose spans are fixed.
            decoding: `drafted` and `stepwise` give the same greedy result; the second takes a pass for each action.
            num_beams: More than one selects beam search.
            batch_size: How many windows are decoded at once, which bounds the memory.
            relation_threshold: The least probability of a relation. By default it must be likelier than none.
        """
        if decoding not in DECODINGS or num_beams < 1 or batch_size < 1:
            raise ValueError(f"`decoding` must be one of {DECODINGS}, and `num_beams` and `batch_size` positive.")
        by_piece = (input_ids, attention_mask, gaps, annotations, entity_names, relation_names)
        inputs = dict(zip(_BY_PIECE, by_piece, strict=True), copy_range=copy_range)
        seeks_links = self.config.has_links and (relation_names is None or bool(relation_names.any()))
        lengths = attention_mask.sum(1)
        is_given = lengths < 0 if given_actions is None else given_actions[:, 0] != IGNORED
        batches = _batches(lengths, is_given, batch_size)
        steps, mentions, relations, passes = [], [], [], 0
        for rows in batches:
            source = self.encode_rows(inputs, rows)
            if given_actions is not None and given_pairings is not None and is_given[rows[0]]:
                trace, count = self._label_given(source, given_actions[rows], given_pairings[rows]), len(rows)
            else:
                trace, count = self._search(source, decoding, num_beams)
            passes += count
            history, pairings = History.of(trace.actions, source), trace.choices // source.type_count
            steps.append((trace.actions, *_describe_closes(trace, history, source.type_count)))
            if seeks_links:
                mentions.append(self.heads.mentions(source, trace.states, history, pairings))
                mentions[-1].window = rows.to(pairings.device)[mentions[-1].window]
                relations += [] if source.relations is None else [source.relations]
        links = {"links": input_ids.new_zeros(0, 3), "link_scores": torch.zeros(0)}
        if any(len(part.window) for part in mentions):
            joined, named = Mentions.join(mentions), _in_order(relations, batches, FORBIDDEN) if relations else None
            links = choose_links(self.heads.links, joined, places.to(joined.window.device), named, relation_threshold)
        return ASPPrediction(*_join_steps(steps, batches), passes=torch.tensor(passes), **links)

    def encode_rows(self, inputs: Mapping[str, Any], rows: Tensor) -> Source:
        """Encode some windows of the processor's output, without the padding that only the others need."""
        cut = (rows, slice(int(inputs["attention_mask"][rows].sum(1).max())))
        pieces = {name: inputs[name][cut] for name in _BY_PIECE if inputs.get(name) is not None}
        return self.encode(**pieces, copy_range=inputs["copy_range"][rows])

    def _search(self, source: Source, decoding: str, num_beams: int) -> tuple[Trace, int]:
        if num_beams > 1:
            return decode_beams(self, source, num_beams)
        return decode_drafted(self, source) if decoding == "drafted" else decode_stepwise(self, source)

    def _label_given(self, source: Source, actions: Tensor, pairings: Tensor) -> Trace:
        """Choose the types of given spans in one pass. The spans are certain, and may break the model's constraints."""
        length = int((actions != IGNORED).sum(1).max())
        actions, pairings = (tensor[:, :length].to(source.gaps.device) for tensor in (actions, pairings))
        history, steps, states = self.follow(source, actions)
        check_finite(states)
        scores = self.heads.brackets(source, states, history, steps, int(pairings.max()) + 1, constrained=False)
        by_pairing = scores.close.unflatten(2, (-1, source.type_count)).flatten(0, 1)
        probabilities, types = take(by_pairing, pairings.flatten()).view(*actions.shape, -1).softmax(-1).max(-1)
        choices = pairings * source.type_count + types
        return Trace(actions, choices, probabilities.where(actions == CLOSE, 1), states)


def _describe_closes(trace: Trace, history: History, type_count: int) -> tuple[Tensor, ...]:
    """The pairing, the type and the score of each `]`; zero at the other steps."""
    is_close = trace.actions == CLOSE
    choices = trace.choices * is_close
    pairings, types = choices // type_count, choices % type_count
    scores = trace.probabilities * trace.probabilities.gather(1, history.open_step(pairings))
    return pairings, types, scores * is_close


def _batches(lengths: Tensor, is_given: Tensor, size: int) -> list[Tensor]:
    order = lengths.argsort(descending=True, stable=True)
    groups = (order[is_given[order]], order[~is_given[order]])
    return [rows for group in groups if len(group) for rows in group.split(size)]


def _join_steps(steps: list[tuple[Tensor, ...]], batches: list[Tensor]) -> list[Tensor]:
    if not steps:
        return [torch.zeros(0, 0, dtype=torch.long)] * 4
    columns = zip(zip(*steps, strict=True), (IGNORED, 0, 0, 0), strict=True)
    return [_in_order(parts, batches, fill) for parts, fill in columns]


def _in_order(parts: Sequence[Tensor], batches: list[Tensor], fill: float) -> Tensor:
    """One tensor for all windows, from one for each batch. They may differ in their second dimension."""
    joined = parts[0].new_full((sum(map(len, parts)), max(part.shape[1] for part in parts), *parts[0].shape[2:]), fill)
    for part, rows in zip(parts, batches, strict=True):
        joined[rows, : part.shape[1]] = part
    return joined
