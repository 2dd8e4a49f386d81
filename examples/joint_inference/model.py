"""The linear model. A word's label is one tag from each layer, so the same code serves one layer or several."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from .search import Markov, compiled, decode

NEAR = 2  # Words up to this far away have weights for their exact offset. The rest share one slot a side.
SLOTS = 2 * (NEAR + 1) + 1
UNBOUNDED = 2**31


class Structure(NamedTuple):
    """All that training leaves as it is. As in the search, one more label than there are stands for "no word"."""

    tags: np.ndarray  # [label, layer]; the tags of all layers are numbered together
    overlap: np.ndarray  # [label, label]: the share of their Markov features that two labels have in common
    histories: np.ndarray  # as in `Markov`
    window: int  # how many words to each side are seen
    beam: int

    @classmethod
    def of(cls, labels: Sequence[Sequence[str]], window: int | None, beam: int) -> Self:
        layers = len(labels[0])
        names = [[f"{layer} {tag}" for layer, tag in enumerate(label)] for label in labels]
        tags = _number(np.array(names))
        padded = np.vstack([tags, np.full(layers, tags.max() + 1)])
        same = padded[:, None] == padded[None]
        # A Markov feature looks at one layer's tag or at the whole label, which is how the layers meet.
        overlap = (same.sum(-1) + same.all(-1)) / (layers + 1)
        histories = _number((padded[:, None] * (padded.max() + 1) + padded[None]) * layers + np.arange(layers))
        return cls(tags, overlap.astype(np.float32), histories, UNBOUNDED if window is None else window, beam)


class Weights(NamedTuple):
    words: np.ndarray  # [feature, slot, tag]
    first_order: np.ndarray  # [last label, label]
    second_order: np.ndarray  # [history, label]

    @classmethod
    def zeros(cls, structure: Structure, features: int) -> Self:
        labels = len(structure.tags)
        return cls(
            np.zeros((features, SLOTS, structure.tags.max() + 1), np.float32),
            np.zeros((labels + 1, labels), np.float32),
            np.zeros((structure.histories.max() + 1, labels), np.float32),
        )


@compiled
def predict(features: np.ndarray, weights: Weights, structure: Structure) -> np.ndarray:
    """The labels of one sentence, given its `features` [word, template]."""
    markov = Markov(weights.first_order, weights.second_order, structure.histories)
    return decode(score_words(features, weights.words, structure), markov, structure.beam)


@compiled
def score_words(features: np.ndarray, weights: np.ndarray, structure: Structure) -> np.ndarray:
    """The score of each label at each word, from the words in view, as [word, label]."""
    votes = _votes(features, weights)
    length, _, tags = votes.shape
    scores = np.zeros((length, tags), np.float32)
    emissions = np.zeros((length, len(structure.tags)), np.float32)
    for word in range(length):
        for other in in_view(word, length, structure.window):
            slot, strength = seen_from(other - word)
            for tag in range(tags):
                scores[word, tag] += strength * votes[other, slot, tag]
        for label, layer in np.ndindex(structure.tags.shape):
            emissions[word, label] += scores[word, structure.tags[label, layer]]
    return emissions


@compiled
def in_view(word: int, length: int, window: int) -> range:
    return range(max(word - window, 0), min(word + window + 1, length))


@compiled
def seen_from(offset: int) -> tuple[int, np.float32]:
    """The slot and the value of the features of a word at `offset`. They fade, or the many would drown the near."""
    return min(max(offset + SLOTS // 2, 0), SLOTS - 1), np.float32(1 / (1 + offset**2))


@compiled
def _votes(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What each word adds to the scores of the words around it, as [word, slot, tag]."""
    rows = weights.reshape(len(weights), -1)
    votes = np.zeros((len(features), rows.shape[1]), np.float32)
    for word in range(len(features)):
        for feature in features[word]:
            for column in range(rows.shape[1]):
                votes[word, column] += rows[feature, column]
    return votes.reshape(len(features), *weights.shape[1:])


def _number(values: np.ndarray) -> np.ndarray:
    """The same array, with the distinct values numbered from 0."""
    return np.unique(values, return_inverse=True)[1].reshape(values.shape).astype(np.int32)
