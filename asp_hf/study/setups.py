"""The six set-ups of the paper's section 4.

They are fair in the sense of its section 3: one learner fits them all, on the same documents. Only the loss and, in
the pipelines, the upstream labels differ.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..processing.document import DataError, Document
from .folds import assign_folds
from .learner import Job, Learner
from .outputs import Output, find_outputs
from .runs import Predictions, Splits, claim_folder, run

BASELINE = "target_only"


@dataclass(frozen=True)
class Setup:
    """One way to learn the outputs, and what it predicted.

    Attributes:
        name: A key that is the same in every study.
        title: What tables and plots call it.
        predictions: For each output that it predicts, by name, the `dev` and `test` documents.
    """

    name: str
    title: str
    predictions: Mapping[str, Predictions]


class Study:
    """Whether learning another output helps with the one that is wanted.

    Args:
        target: The output that is wanted: `entities` or `relations`, or one of two layers.
        folder: Where runs are kept. Studies that differ only in `target`, `folds` or `lambdas` can share one.
        folds: How many upstream models label the training data for the cross-validated pipeline.
        lambdas: The target's shares of the interpolated loss. Each costs a fit, and the best on dev is reported.
            Under a log-likelihood loss, 0.5 would only repeat the joint set-up.
        symmetric: The relation types whose direction does not matter.
    """

    def __init__(
        self,
        learner: Learner,
        splits: Splits,
        *,
        target: str,
        folder: str | os.PathLike[str],
        folds: int = 3,
        lambdas: Sequence[float] = (0.75,),
        symmetric: Iterable[str] = (),
    ) -> None:
        if not lambdas or not all(0 < share < 1 for share in lambdas):
            raise DataError(f"interpolation weights must lie strictly between 0 and 1, not {list(lambdas)}")
        if empty := [name for name, documents in splits._asdict().items() if not documents]:
            raise DataError(f"there are no {empty[0]} documents")
        self.learner = learner
        # A model reads one layer of annotations, and only the pipelines may fill it.
        self.splits = Splits(*([replace(document, annotations=[]) for document in split] for split in splits))
        self.target, self.other = find_outputs(splits.train, target, symmetric)
        self.folder = Path(folder)
        self.folds = folds
        self.lambdas = lambdas
        self._fold_of = assign_folds(splits.train, folds)

    def run(self) -> list[Setup]:
        """Fit whatever is not finished. There are five models, and one more for each lambda and each fold."""
        target, other = self.target, self.other
        symmetric = target.symmetric + other.symmetric
        claim_folder(self.folder, self.splits, {**self.learner.settings, "symmetric": symmetric})
        alone, upstream = self._alone(target), self._alone(other)
        return [
            self._joint(),
            self._interpolated(),
            Setup("other_only", f"Only {other.name}", {other.name: upstream}),
            Setup(BASELINE, f"Only {target.name}", {target.name: alone}),
            self._pipeline("gold_pipeline", "gold", self.splits.train, upstream),
            self._pipeline("noisy_pipeline", f"{self.folds}-fold", self._cross_validate(), upstream),
        ]

    def _joint(self) -> Setup:
        weights = {self.target.name: 1.0, self.other.name: 1.0}
        predictions = self._run(f"{self.target.name}-joint", self.splits, weights, self.target, joint=True)
        return Setup("joint", "Joint", dict.fromkeys(weights, predictions))

    def _interpolated(self) -> Setup:
        def fit(share: float) -> Setup:
            weights = {self.target.name: share, self.other.name: 1 - share}
            predictions = self._run(f"{self.target.name}-lambda-{share}", self.splits, weights, self.target)
            return Setup("interpolated", f"Joint, λ = {share}", dict.fromkeys(weights, predictions))

        def dev_score(setup: Setup) -> float:
            return self.target.score(self.splits.dev, setup.predictions[self.target.name]["dev"])

        return max(map(fit, self.lambdas), key=dev_score)

    def _alone(self, output: Output, name: str | None = None, splits: Splits | None = None) -> Predictions:
        train, dev, test = splits or self.splits
        isolated = Splits(list(map(output.isolate, train)), list(map(output.isolate, dev)), test)
        weights = {each.name: float(each == output) for each in (self.target, self.other)}
        return self._run(name or f"{output.name}-only", isolated, weights, output)

    def _pipeline(self, name: str, source: str, train_labels: Sequence[Document], upstream: Predictions) -> Setup:
        """Train on `train_labels` as upstream input. Dev and test get predicted labels, as new text would."""
        labels = (train_labels, upstream["dev"], upstream["test"])
        splits = Splits(*map(self._annotate, self.splits, labels))
        downstream = self._alone(self.target, f"{self.target.name}-from-{source}-{self.other.name}", splits)
        predictions = {self.target.name: downstream, self.other.name: upstream}
        return Setup(name, f"Pipeline, {source} {self.other.name}", predictions)

    def _annotate(self, documents: Sequence[Document], labels: Sequence[Document]) -> list[Document]:
        pairs = zip(documents, labels, strict=True)
        return [replace(document, annotations=self.other.as_annotations(labelled)) for document, labelled in pairs]

    def _cross_validate(self) -> list[Document]:
        """The training documents, each labelled with the other output by a model that has not seen its text."""
        labelled = [iter(self._label_fold(fold)) for fold in range(self.folds)]
        return [next(labelled[fold]) for fold in self._fold_of]

    def _label_fold(self, fold: int) -> list[Document]:
        documents = list(zip(self.splits.train, self._fold_of, strict=True))
        seen = [document for document, place in documents if place != fold]
        held_out = [document for document, place in documents if place == fold]
        name = f"{self.other.name}-fold-{fold + 1}-of-{self.folds}"
        return self._alone(self.other, name, Splits(seen, self.splits.dev, held_out))["test"]

    def _run(
        self, name: str, splits: Splits, weights: Mapping[str, float], select_on: Output, joint: bool = False
    ) -> Predictions:
        job = Job(splits.train, splits.dev, weights, select_on, self.folder / "runs" / name / "model", joint)
        return run(self.learner, job, {"dev": splits.dev, "test": splits.test})
