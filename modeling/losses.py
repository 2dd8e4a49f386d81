"""Negative log-likelihoods, each summed over a batch."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from .brackets import BracketScores
from .configuration_asp import ASPConfig
from .history import CLOSE, FORBIDDEN, IGNORED


def bracket_loss(
    config: ASPConfig, scores: BracketScores, actions: Tensor, pairings: Tensor, types: Tensor, type_count: int
) -> Tensor:
    """The basic action, then the pairing of a `]`, then its type, which alone counts as the output `entities`."""
    basic = cross_entropy(scores.basic().flatten(0, 1), actions.flatten(), ignore_index=IGNORED, reduction="none")
    closes = actions == CLOSE
    choices = scores.close[closes].unflatten(1, (-1, type_count))  # (closes, reach, types)
    pairings, types = pairings[closes], types[closes]
    pairing = cross_entropy(choices.logsumexp(-1), pairings, reduction="none")
    typing = cross_entropy(choices[torch.arange(len(choices)), pairings], types, reduction="none")
    if torch.cat([basic, pairing, typing]).max() > -FORBIDDEN / 2:
        raise ValueError("The labels hold spans that the config forbids; set `nested`, or raise `max_closes`.")
    fixed_labels = [] if config.named_labels else config.entity_labels
    layers = [label.partition(":")[0] for label in fixed_labels] or ["entities"] * type_count
    weights = [config.loss_weights.get(layer, config.loss_weights.get("entities", 1.0)) for layer in layers]
    return basic.sum() + pairing.sum() + (typing * typing.new_tensor(weights)[types]).sum()


def antecedent_loss(scores: Tensor, earlier: Tensor, links: Tensor) -> Tensor:
    """Any candidate of a mention's cluster is a right antecedent."""
    cluster = torch.arange(len(earlier), device=earlier.device).index_put((links[:, 0],), links[:, 1])
    return _marginal_loss(scores[..., 0], cluster[earlier] == cluster[:, None])


def relation_loss(config: ASPConfig, scores: Tensor, earlier: Tensor, links: Tensor) -> Tensor:
    head, tail, label = links.unbind(1)
    later, kind = head.maximum(tail), 2 * label + (head > tail)
    is_gold = (earlier[later] == head.minimum(tail)[:, None]) & (scores[later, :, kind] > FORBIDDEN)
    if not is_gold.any(1).all():
        raise ValueError("The labels hold a relation that the config forbids; see `passage_reach` and its neighbours.")
    link, candidate = is_gold.nonzero(as_tuple=True)
    gold = torch.zeros_like(scores, dtype=torch.bool)
    gold[later[link], candidate, kind[link]] = True
    if config.exclusive_relations:
        loss = _marginal_loss(scores, gold)
    else:
        loss = binary_cross_entropy_with_logits(scores, gold.float(), reduction="sum")
    return config.loss_weights.get("relations", 1.0) * loss


def _marginal_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """A softmax over the last dimension and "none", which scores 0 and is right where nothing else is."""
    gold = gold & (scores > FORBIDDEN)
    scores, gold = pad(scores, (1, 0)), torch.cat([~gold.any(-1, keepdim=True), gold], dim=-1)
    return (scores.logsumexp(-1) - scores.where(gold, FORBIDDEN).logsumexp(-1)).sum()
