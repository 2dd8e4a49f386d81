"""Left-to-right beam search over label sequences with second-order Markov features.

Hypotheses that end in the same two labels have the same future, so the beam keeps only the best of them. With `L`
labels, the number `L` stands for the places before the first word.

Most of a wide beam is hopeless, and extending it would take most of the time. A hypothesis is therefore also dropped
when it lags the best by more than the whole range of the first-order weights, which it is unlikely to make up.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

compiled = njit(cache=True, fastmath=True, error_model="numpy")

LOWEST = np.float32(-1e30)  # Fast maths assumes that there are no infinities.


class Markov(NamedTuple):
    """The weights of a label given the two before it."""

    first_order: np.ndarray  # [last label, label]
    second_order: np.ndarray  # [history, label]
    histories: np.ndarray  # [label before last, last label, layer]: the history that the layer's two tags make


class Beam(NamedTuple):
    """The hypotheses after some number of words. Each field is [hypothesis]."""

    before: np.ndarray
    last: np.ndarray
    scores: np.ndarray


@compiled
def decode(emissions: np.ndarray, markov: Markov, width: int) -> np.ndarray:
    """The best labels that the search finds for `emissions` [word, label]."""
    outside = emissions.shape[1]
    lag = _tolerated_lag(markov)
    beams = [_beam_of_one(outside, outside)]
    for emission in emissions:
        beams.append(_advance(beams[-1], emission, markov, width, lag))
    return _trace_back(beams, int(beams[-1].scores.argmax()), markov)[2:]


@compiled
def search_until_error(emissions: np.ndarray, markov: Markov, width: int, gold: np.ndarray) -> np.ndarray:
    """Search until the gold labels leave the beam or the words end, and return the hypothesis that beat them.

    `gold` and the result both begin with the two labels before the first word. Without an error they are equal.
    """
    lag = _tolerated_lag(markov)
    beams = [_beam_of_one(gold[0], gold[1])]
    for word, emission in enumerate(emissions):
        beams.append(_advance(beams[-1], emission, markov, width, lag))
        rival = _find(beams[-1], gold[word + 1], gold[word + 2])
        if rival < 0:
            break
        parent = _best_parent(beams[-2], gold[word + 1], gold[word + 2], markov)
        if beams[-2].before[parent] != gold[word]:
            return _trace_back(beams, rival, markov)
    return _trace_back(beams, int(beams[-1].scores.argmax()), markov)


@compiled
def _beam_of_one(before: int, last: int) -> Beam:
    return Beam(np.full(1, before, np.int32), np.full(1, last, np.int32), np.zeros(1, np.float32))


@compiled
def _advance(beam: Beam, emission: np.ndarray, markov: Markov, width: int, lag: float) -> Beam:
    """Extend every hypothesis by every label and keep the best."""
    lasts, rows = _group(beam.last, len(emission) + 1)
    scores = _merge(beam, rows, len(lasts), markov)  # [distinct last label, label]
    for row, last in enumerate(lasts):
        for label in range(len(emission)):
            scores[row, label] += markov.first_order[last, label] + emission[label]
    kept = _prune(scores.ravel(), width, lag)
    advanced = Beam(np.empty_like(kept), np.empty_like(kept), np.empty(len(kept), np.float32))
    for index, place in enumerate(kept):
        row, label = divmod(place, len(emission))
        advanced.before[index], advanced.last[index], advanced.scores[index] = lasts[row], label, scores[row, label]
    return advanced


@compiled
def _group(labels: np.ndarray, bound: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique(labels, return_inverse=True)` without the sorting, for labels below `bound`."""
    places = np.full(bound, -1, np.int32)
    distinct, inverse = np.empty_like(labels), np.empty_like(labels)
    count = 0
    for index, label in enumerate(labels):
        if places[label] < 0:
            places[label], distinct[count] = count, label
            count += 1
        inverse[index] = places[label]
    return distinct[:count], inverse


@compiled
def _merge(beam: Beam, rows: np.ndarray, count: int, markov: Markov) -> np.ndarray:
    """Add the second-order weights, and keep the best score for each row of hypotheses and next label."""
    weights, histories = markov.second_order, markov.histories
    labels = weights.shape[1]
    best = np.full((count, labels), LOWEST)
    scores = np.empty(labels, np.float32)
    for index, row in enumerate(rows):
        scores[:] = beam.scores[index]
        for layer in range(histories.shape[2]):
            history = histories[beam.before[index], beam.last[index], layer]
            for label in range(labels):
                scores[label] += weights[history, label]
        for label in range(labels):
            best[row, label] = max(best[row, label], scores[label])
    return best


@compiled
def _prune(scores: np.ndarray, width: int, lag: float) -> np.ndarray:
    """The indices of the scores that stay in the beam."""
    floor = _extremes(scores)[1] - lag
    kept = np.empty(len(scores), np.int32)
    count = 0
    for index in range(len(scores)):
        kept[count] = index  # Writing always and counting sometimes avoids a branch that cannot be predicted.
        count += scores[index] >= floor
    kept = kept[:count]
    return kept if count <= width else kept[np.argpartition(-scores[kept], width)[:width]]


@compiled
def _tolerated_lag(markov: Markov) -> float:
    low, high = _extremes(markov.first_order.ravel())
    return high - low


@compiled
def _extremes(values: np.ndarray) -> tuple[float, float]:
    """The least and the greatest value. Unlike `np.min` and `np.max`, this loop vectorises."""
    low = high = values[0]
    for index in range(len(values)):
        low, high = min(low, values[index]), max(high, values[index])
    return low, high


@compiled
def _find(beam: Beam, before: int, last: int) -> int:
    """The hypothesis that ends in the two labels, or -1."""
    for index in range(len(beam.scores)):
        if beam.before[index] == before and beam.last[index] == last:
            return index
    return -1


@compiled
def _best_parent(beam: Beam, last: int, label: int, markov: Markov) -> int:
    """Of the hypotheses that end in `last`, the one that `label` extends best. This stands in for back-pointers."""
    parent, best = -1, LOWEST
    for index in range(len(beam.scores)):
        if beam.last[index] == last:
            score = beam.scores[index]
            for layer in range(markov.histories.shape[2]):
                score += markov.second_order[markov.histories[beam.before[index], last, layer], label]
            if score > best:
                parent, best = index, score
    return parent


@compiled
def _trace_back(beams: list[Beam], index: int, markov: Markov) -> np.ndarray:
    """The labels of one hypothesis of the last beam, starting with the two that the first beam holds."""
    labels = np.empty(len(beams) + 1, np.int32)
    labels[-2], labels[-1] = beams[-1].before[index], beams[-1].last[index]
    for step in range(len(beams) - 2, -1, -1):
        labels[step] = beams[step].before[_best_parent(beams[step], labels[step + 1], labels[step + 2], markov)]
    return labels
