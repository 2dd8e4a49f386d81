"""All that the study knows of a learner: fit and predict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from ..processing.document import Document
from .outputs import Output


@dataclass(frozen=True)
class Job:
    """One model to fit.

    Attributes:
        train: Documents without the labels of any output whose weight is zero. In a pipeline, their `annotations`
            hold the upstream labels, as will those of `dev` and of the documents to predict.
        dev: Documents of the same kind, to choose a checkpoint on.
        weights: The weight of each output's loss, by name. Zero removes the output.
        select_on: The output whose score on `dev` chooses the checkpoint.
        folder: A folder for this job alone. What an interrupted fit left in it is still there.
        joint: Whether the loss judges both outputs as one structure, instead of interpolating a loss for each.
            Both weights are then 1, so a learner that sums log-likelihoods has nothing more to do.
    """

    train: Sequence[Document]
    dev: Sequence[Document]
    weights: Mapping[str, float]
    select_on: Output
    folder: Path
    joint: bool = False


class Model(Protocol):
    def predict(self, documents: Sequence[Document]) -> Sequence[Document]:
        """A labelled copy of each document, in order."""


class Learner(Protocol):
    @property
    def settings(self) -> Mapping[str, Any]:
        """Everything that changes what is learnt, as JSON values. Runs made with other settings are refused."""

    def fit(self, job: Job) -> Model: ...
