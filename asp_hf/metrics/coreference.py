"""MUC, B-cubed and CEAF-e, as the CoNLL-2012 reference scorer computes them.

All three are functions of the cluster sizes and of how many mentions each gold cluster shares with each predicted one.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..processing.document import Document
from .counts import Counts, Tally, count_matches


class _Overlaps(NamedTuple):
    gold_sizes: Counter[int]
    predicted_sizes: Counter[int]
    shared: Counter[tuple[int, int]]


def tally_clusters(gold: Document, predicted: Document) -> Tally:
    expected, guessed = _cluster_of_mention(gold), _cluster_of_mention(predicted)
    shared = Counter((cluster, guessed[mention]) for mention, cluster in expected.items() if mention in guessed)
    overlaps = _Overlaps(Counter(expected.values()), Counter(guessed.values()), shared)
    return {
        ("muc", None): _muc(overlaps),
        ("b3", None): _b_cubed(overlaps),
        ("ceafe", None): _ceaf_e(overlaps),
        ("mention", None): count_matches(expected.keys(), guessed.keys()),
    }


def _cluster_of_mention(document: Document) -> dict[tuple[int, int], int]:
    """A repeated mention belongs to the first cluster that lists it."""
    clusters: dict[tuple[int, int], int] = {}
    for index, cluster in enumerate(document.clusters):
        for mention in cluster:
            clusters.setdefault((mention.start, mention.end), index)
    return clusters


def _muc(overlaps: _Overlaps) -> Counts:
    """The share of links: it takes `n - 1` of them to join `n` mentions."""
    gold, predicted, shared = (sizes.total() - len(sizes) for sizes in overlaps)
    return Counts(shared, predicted, shared, gold)


def _b_cubed(overlaps: _Overlaps) -> Counts:
    """The mean, over mentions, of the share of its cluster that the other side also puts with it."""
    gold, predicted, shared = overlaps
    correct = sum(size**2 / predicted[guess] for (_, guess), size in shared.items())
    found = sum(size**2 / gold[truth] for (truth, _), size in shared.items())
    return Counts(correct, predicted.total(), found, gold.total())


def _ceaf_e(overlaps: _Overlaps) -> Counts:
    """The Dice similarity of clusters, under the best one-to-one pairing."""
    gold, predicted, shared = overlaps
    similarity = {
        (truth, guess): 2 * size / (gold[truth] + predicted[guess]) for (truth, guess), size in shared.items()
    }
    best = sum(similarity.get(pair, 0.0) for pair in _best_pairing(similarity)) if similarity else 0.0
    return Counts(best, len(predicted), best, len(gold))


def _best_pairing(similarity: dict[tuple[int, int], float]) -> Iterable[tuple[int, int]]:
    """Solved on a sparse graph, because a book has thousands of clusters and nearly all pairs of them share nothing."""
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (max(indices) + 1 for indices in zip(*similarity, strict=True))
    # The solver pairs every row and takes a weight of 0 for no edge. Hence a spare column for each row, and the 1.
    edges = similarity | {(row, columns + row): 0.0 for row in range(rows)}
    places = np.array(list(edges), dtype=np.int32).T  # The solver of SciPy 1.13 takes no wider indices.
    graph = csr_array(([1 + weight for weight in edges.values()], tuple(places)))
    return zip(*min_weight_full_bipartite_matching(graph, maximize=True), strict=True)
