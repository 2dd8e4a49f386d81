"""The linear model as a learner for the study. It reads each document as one sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asp_hf.processing.document import Document
from asp_hf.study import Job, Layer

from .features import Features, Gazetteers
from .laso import Training, learn
from .model import Structure, Weights, predict
from .tags import to_spans, to_tags

Label = tuple[str, ...]  # one tag from each layer


@dataclass(frozen=True)
class LinearModel:
    features: Features
    labels: Sequence[Label]
    structure: Structure
    weights: Weights

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return [self._label(document) for document in documents]

    def _label(self, document: Document) -> Document:
        numbers = predict(self.features.encode(document), self.weights, self.structure)
        layers = zip(*(self.labels[number] for number in numbers), strict=True)
        return replace(document, entities=[span for tags in layers for span in to_spans(document, tags)])


@dataclass(frozen=True)
class LinearLearner:
    """The paper's learner.

    Attributes:
        window: How many words to each side a word's tags may depend on. `None` is the whole sentence.
        no_gazetteers_for: A layer that gets no gazetteers when it is learnt alone.
        margin: By how much the gold labels must outscore others, for each unit of loss.
    """

    gazetteers: Gazetteers = field(default_factory=dict)
    window: int | None = None
    no_gazetteers_for: str | None = None
    beam: int = 100
    epochs: int = 6
    margin: float = 12.0
    seed: int = 0

    @property
    def settings(self) -> dict[str, Any]:
        return vars(self) | {"gazetteers": {kind: sorted(words) for kind, words in self.gazetteers.items()}}

    def fit(self, job: Job) -> LinearModel:
        """The best epoch's model. A fit takes seconds, so it keeps no checkpoints."""
        return max(self._train(job), key=lambda model: job.select_on.score(job.dev, model.predict(job.dev)))

    def _train(self, job: Job) -> Iterator[LinearModel]:
        layers = sorted(name for name, weight in job.weights.items() if weight)
        features = Features({} if layers == [self.no_gazetteers_for] else self.gazetteers)
        inputs = [features.encode(document, grow=True) for document in job.train]
        labels, outputs = _number_labels(job.train, layers)
        structure = Structure.of(labels, self.window, self.beam)
        losses = label_losses(structure, [job.weights[layer] for layer in layers], job.joint)
        training = Training.start(structure, self.margin * losses, len(features))
        random = np.random.default_rng(self.seed)
        for _ in range(self.epochs):
            for index in random.permutation(len(inputs)):
                learn(training, inputs[index], outputs[index])
            yield LinearModel(features, labels, structure, training.averaged())


def label_losses(structure: Structure, weights: Sequence[float], joint: bool) -> np.ndarray:
    """The loss of each label in place of each other.

    Jointly, a word is right or wrong as a whole. Otherwise each wrong tag costs its layer's weight, scaled so that an
    error in the weightiest layer costs what it would if that layer were learnt alone.
    """
    wrong = structure.tags[:, None] != structure.tags[None]  # [gold label, label, layer]
    return (wrong.any(-1) if joint else wrong @ np.divide(weights, max(weights))).astype(np.float32)


def _number_labels(documents: Sequence[Document], layers: Sequence[str]) -> tuple[list[Label], list[np.ndarray]]:
    """The labels that occur, and each document's as numbers."""
    numbers: dict[Label, int] = {}
    sequences = []
    for document in documents:
        tags = (to_tags(document, Layer(layer).isolate(document).entities) for layer in layers)
        labels = zip(*tags, strict=True)
        sequences.append(np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32))
    return list(numbers), sequences
