"""Prediction: decode windows in batches of like length, then link the mentions of each document."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers.utils import ModelOutput

from .backbone import Stacks
from .drafting import decode_drafted
from .history import CLOSE, FORBIDDEN, IGNORED, History, take
from .link_decoding import choose_links
from .links import Mentions
from .network import ASPNetwork, without_cudnn_attention
from .products import check_precision
from .search import decode_beams, decode_stepwise
from .source import Source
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
        open_threshold: float = 0.5,
        relation_threshold: float | None = None,
        precision: str | None = None,
    ) -> ASPPrediction:
        """Predict the structure of the processor's output. The tensors are those of `forward`.

        Args:
            given_actions: With `given_pairings`, the brackets of the windows whose spans are fixed.
            decoding: `drafted` and `stepwise` give the same greedy result; the second takes a pass for each action.
            num_beams: More than one selects beam search.
            batch_size: How many windows are decoded at once, which bounds the memory.
            open_threshold: The least probability of a `[*` beside that of copying. A lower one finds more spans.
            relation_threshold: The least probability of a relation. By default it must be likelier than none.
            precision: `fast` multiplies in bfloat16 or in 8 bits, whichever this device does faster than float32.
                By default as the model was loaded, which is `exact` unless it was told otherwise.
        """
        if decoding not in DECODINGS or num_beams < 1 or batch_size < 1:
            raise ValueError(f"`decoding` must be one of {DECODINGS}, and `num_beams` and `batch_size` positive.")
        by_piece = (input_ids, attention_mask, gaps, annotations, entity_names, relation_names)
        inputs = dict(zip(_BY_PIECE, by_piece, strict=True), copy_range=copy_range)
        seeks_links = self.config.has_links and (relation_names is None or bool(relation_names.any()))
        lengths = attention_mask.sum(1).tolist()
        is_given = [False] * len(lengths) if given_actions is None else (given_actions[:, 0] != IGNORED).tolist()
        batches = _batches(lengths, is_given, batch_size)
        steps, mentions, relations, passes = [], [], [], 0
        stacks = self.lean_stacks.get(self.backbone, check_precision(precision or self.precision))
        for rows in batches:
            with without_cudnn_attention(self.device):
                source = self.encode_rows(inputs, rows, stacks)
                source.eagerness = math.log((1 - open_threshold) / open_threshold)
                if given_actions is not None and given_pairings is not None and is_given[rows[0]]:
                    trace, count = self._label_given(source, given_actions[rows], given_pairings[rows]), len(rows)
                else:
                    trace, count = self._search(source, decoding, num_beams)
            check_finite(trace.states)
            passes += count
            history = History(trace.actions, source)
            steps.append((trace.actions, *_describe_closes(trace, history, source.type_count)))
            if seeks_links:
                mentions.append(self.heads.mentions(source, trace.states, history, steps[-1][1]))
                mentions[-1].window = trace.actions.new_tensor(rows)[mentions[-1].window]
                relations += [] if source.relations is None else [source.relations]
        links = {"links": input_ids.new_zeros(0, 3), "link_scores": torch.zeros(0)}
        if any(len(part.window) for part in mentions):
            joined, named = Mentions.join(mentions), _in_order(relations, batches, FORBIDDEN) if relations else None
            links = choose_links(self.heads.links, joined, places.to(joined.window.device), named, relation_threshold)
        return ASPPrediction(*_join_steps(steps, batches), passes=torch.tensor(passes), **links)

    def encode_rows(self, inputs: Mapping[str, Any], rows: Tensor | list[int], stacks: Stacks | None = None) -> Source:
        """Encode some windows of the processor's output, without the padding that only the others need."""
        pieces = {name: inputs[name] for name in _BY_PIECE if inputs.get(name) is not None}
        copy_range = inputs["copy_range"]
        if len(copy_range) > 1:
            rows = torch.as_tensor(rows)
            length, copy_range = int(inputs["attention_mask"][rows].sum(1).max()), copy_range[rows]
            pieces = {name: tensor[rows, :length] for name, tensor in pieces.items()}
        return self.encode(**pieces, copy_range=copy_range, stacks=stacks)

    def _search(self, source: Source, decoding: str, num_beams: int) -> tuple[Trace, int]:
        if num_beams > 1:
            return decode_beams(self, source, num_beams)
        return decode_drafted(self, source) if decoding == "drafted" else decode_stepwise(self, source)

    def _label_given(self, source: Source, actions: Tensor, pairings: Tensor) -> Trace:
        """Choose the types of given spans in one pass. The spans are certain, and may break the model's constraints."""
        length = int((actions != IGNORED).sum(1).max())
        actions, pairings = (tensor[:, :length].to(source.gaps.device) for tensor in (actions, pairings))
        history, now, states = self.follow(source, actions)
        scores = self.heads.brackets(source, states, history, now, int(pairings.max()) + 1, constrained=False)
        by_pairing = scores.close.unflatten(2, (-1, source.type_count)).flatten(0, 1)
        probabilities, types = take(by_pairing, pairings.flatten()).view(*actions.shape, -1).softmax(-1).max(-1)
        choices = pairings * source.type_count + types
        return Trace(actions, choices, probabilities.where(actions == CLOSE, 1), states)


def _describe_closes(trace: Trace, history: History, type_count: int) -> tuple[Tensor, ...]:
    """The pairing, the type and the score of each `]`; zero at the other steps."""
    is_other = trace.actions != CLOSE
    choices = trace.choices.masked_fill(is_other, 0)
    pairings, types = choices // type_count, choices % type_count
    scores = trace.probabilities * trace.probabilities.gather(1, history.open_step(pairings))
    return pairings, types, scores.masked_fill_(is_other, 0)


def _batches(lengths: Sequence[int], is_given: Sequence[bool], size: int) -> list[list[int]]:
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    groups = ([row for row in order if is_given[row] == kind] for kind in (True, False))
    return [group[first : first + size] for group in groups for first in range(0, len(group), size)]


def _join_steps(steps: list[tuple[Tensor, ...]], batches: list[list[int]]) -> list[Tensor]:
    if not steps:
        return [torch.zeros(0, 0, dtype=torch.long)] * 4
    columns = zip(zip(*steps, strict=True), (IGNORED, 0, 0, 0), strict=True)
    return [_in_order(parts, batches, fill) for parts, fill in columns]


def _in_order(parts: Sequence[Tensor], batches: list[list[int]], fill: float) -> Tensor:
    """One tensor for all windows, from one for each batch. They may differ in their second dimension."""
    if batches == [[0]]:
        return parts[0]
    joined = parts[0].new_full((sum(map(len, parts)), max(part.shape[1] for part in parts), *parts[0].shape[2:]), fill)
    for part, rows in zip(parts, batches, strict=True):
        joined[rows, : part.shape[1]] = part
    return joined
