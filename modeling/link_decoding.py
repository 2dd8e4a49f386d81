"""Choose the links of whole documents, a bounded number of mentions at a time."""

from collections import defaultdict

import torch
from torch import Tensor
from torch.nn.functional import pad

from .history import FORBIDDEN
from .links import LinkHead, Mentions

_HIDDEN_VALUES_AT_ONCE = 2**21
_REPORTED_ANTECEDENTS = 32


def choose_links(
    head: LinkHead, mentions: Mentions, places: Tensor, relations: Tensor | None, threshold: float | None
) -> dict[str, Tensor]:
    """The fields of `ASPPrediction` that concern links. In coreference each mention links to its cluster's first."""
    config, numbers = head.config, torch.arange(len(mentions.window), device=places.device)
    candidates = min(len(numbers), config.recent_candidates + config.retrieved_candidates)
    rows = candidates + (0 if relations is None else relations.shape[1])
    chunks = numbers.split(max(1, _HIDDEN_VALUES_AT_ONCE // max(1, rows * config.head_size)))
    scored = ((later, *head(mentions, places, later, relations)) for later in chunks)
    if config.task == "coref":
        _, earlier, scores = map(torch.cat, zip(*scored, strict=True))
        links, probabilities = _clusters(earlier, scores[..., 0], config.pool_antecedents)
        return {"links": links, "link_scores": probabilities} | _antecedents(earlier, scores[..., 0])
    found = [_relations(later, early, scores, config.exclusive_relations, threshold) for later, early, scores in scored]
    links, probabilities = map(torch.cat, zip(*found, strict=True))
    return {"links": links, "link_scores": probabilities}


def _relations(
    later: Tensor, earlier: Tensor, scores: Tensor, exclusive: bool, threshold: float | None
) -> tuple[Tensor, Tensor]:
    """Those that are likelier than no relation, or else than the threshold."""
    probabilities = pad(scores, (1, 0)).softmax(-1)[..., 1:] if exclusive else scores.sigmoid()
    chosen = scores > 0 if threshold is None else (probabilities >= threshold) & (scores > FORBIDDEN)
    if exclusive:
        chosen &= scores == scores.amax(-1, keepdim=True)
    mention, candidate, kind = chosen.nonzero(as_tuple=True)
    pairs = torch.stack([earlier[mention, candidate], later[mention]], dim=1)
    pairs = pairs.where(kind[:, None] % 2 == 0, pairs.flip(1))
    return torch.cat([pairs, kind[:, None] // 2], dim=1), probabilities[chosen]


def _options(earlier: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
    """(mentions, 1 + candidates) twice: first the mention itself, which stands for a new cluster; and how likely."""
    numbers = torch.arange(len(earlier), device=earlier.device)
    return torch.cat([numbers[:, None], earlier], dim=1), pad(scores, (1, 0)).softmax(-1)


def _antecedents(earlier: Tensor, scores: Tensor) -> dict[str, Tensor]:
    options, probabilities = _options(earlier, scores)
    best = pad(1 + scores.topk(min(_REPORTED_ANTECEDENTS, scores.shape[1])).indices, (1, 0))
    return {"antecedents": options.gather(1, best), "antecedent_scores": probabilities.gather(1, best)}


def _clusters(earlier: Tensor, scores: Tensor, pool: bool) -> tuple[Tensor, Tensor]:
    """A mention's probability is that of all its candidates in the cluster that it joins."""
    options, probabilities = _options(earlier, scores)
    numbers = options[:, 0]
    first = (_join_likeliest_cluster if pool else _follow_likeliest_antecedent)(options, probabilities)
    agrees = first[options] == first[:, None]
    agrees[:, 0] = first == numbers
    links = torch.stack([numbers, first, torch.zeros_like(first)], dim=1)
    return links, (probabilities * agrees).sum(-1).clamp(max=1)


def _follow_likeliest_antecedent(options: Tensor, probabilities: Tensor) -> Tensor:
    first = options.gather(1, probabilities.argmax(-1, keepdim=True))[:, 0]
    for _ in range(len(first).bit_length()):  # Each round doubles the length of chain that is followed.
        first = first[first]
    return first


def _join_likeliest_cluster(options: Tensor, probabilities: Tensor) -> Tensor:
    """Training rewards a cluster's total probability, so that of a large cluster is spread over its members."""
    first = list(range(len(options)))
    for mention, (candidates, shares) in enumerate(zip(options.cpu(), probabilities.cpu(), strict=True)):
        totals: dict[int, float] = defaultdict(float)
        for candidate, share in zip(candidates.tolist(), shares.tolist(), strict=True):
            totals[first[candidate]] += share
        first[mention] = max(totals, key=totals.__getitem__)
    return options.new_tensor(first)
