"""Learning as search optimisation (LaSO): when the gold labels leave the beam, update, and search on from them."""

from typing import NamedTuple, Self

import numpy as np

from .model import Structure, Weights, in_view, score_words, seen_from
from .search import Markov, compiled, search_until_error

MARKOV_STEP = 0.2


class Training(NamedTuple):
    """The state of a model that is being trained."""

    structure: Structure
    margins: np.ndarray  # [gold label, label]: by how much the gold label must win, which is how the loss comes in
    weights: Weights
    lags: Weights  # the sum of all updates, each times its clock; this gives the average weights at no further cost
    squares: np.ndarray  # AdaGrad's sums of squared gradients, shaped as `weights.words`
    clock: np.ndarray  # [1]: the number of sentences seen

    @classmethod
    def start(cls, structure: Structure, margins: np.ndarray, features: int) -> Self:
        weights, lags = Weights.zeros(structure, features), Weights.zeros(structure, features)
        return cls(structure, margins, weights, lags, np.ones_like(weights.words), np.zeros(1, np.float32))

    def averaged(self) -> Weights:
        return Weights(*(now - lag / self.clock for now, lag in zip(self.weights, self.lags, strict=True)))


@compiled
def learn(training: Training, features: np.ndarray, labels: np.ndarray) -> None:
    """Train on one sentence."""
    structure, weights = training.structure, training.weights
    markov = Markov(weights.first_order, weights.second_order, structure.histories)
    emissions = score_words(features, weights.words, structure) + training.margins[labels]
    gold = np.concatenate((np.full(2, len(structure.tags), np.int32), labels))
    word = 0
    while word < len(labels):
        rival = search_until_error(emissions[word:], markov, structure.beam, gold[word:])
        for step in range(len(rival) - 2):
            right, wrong = gold[word : word + 3], rival[step : step + 3]
            if (right != wrong).any():
                _update(training, features, word, right, wrong)
            word += 1
    training.clock[0] += 1


@compiled
def _update(training: Training, features: np.ndarray, word: int, right: np.ndarray, wrong: np.ndarray) -> None:
    """Move towards the `right` three labels that end at `word`, and away from the `wrong` ones."""
    structure = training.structure
    for sign, trigram in ((1, right), (-1, wrong)):
        _update_markov(training.weights, trigram, sign * MARKOV_STEP, structure)
        _update_markov(training.lags, trigram, sign * MARKOV_STEP * training.clock[0], structure)
        for layer, tag in enumerate(structure.tags[trigram[2]]):
            if structure.tags[right[2], layer] != structure.tags[wrong[2], layer]:
                _update_words(training, features, word, tag, sign)


@compiled
def _update_words(training: Training, features: np.ndarray, word: int, tag: int, sign: int) -> None:
    """Take AdaGrad's steps: rare features have few chances to learn, so theirs stay large."""
    for other in in_view(word, len(features), training.structure.window):
        slot, strength = seen_from(other - word)
        for template in range(features.shape[1]):
            place = (features[other, template], slot, tag)
            training.squares[place] += strength**2
            step = sign * strength / np.sqrt(training.squares[place])
            training.weights.words[place] += step
            training.lags.words[place] += step * training.clock[0]


@compiled
def _update_markov(weights: Weights, trigram: np.ndarray, step: float, structure: Structure) -> None:
    """Search reads one summed weight a label, so a feature's update goes to every label that has the feature."""
    before, last, label = trigram
    change = np.float32(step) * structure.overlap[label, :-1]
    for other, shared in enumerate(structure.overlap[last]):
        if shared:
            for column in range(len(change)):
                weights.first_order[other, column] += shared * change[column]
    for history in structure.histories[before, last]:
        weights.second_order[history] += change
