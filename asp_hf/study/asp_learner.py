"""ASP as a learner of the study."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..checkpoints.loading import load
from ..processing.document import Document
from ..processing.prediction import predict
from ..training.run import train
from .learner import Job
from .outputs import Layer


@dataclass
class ASPLearner:
    """Fits every job with the same `settings`, which are those of `train` and must name the task."""

    settings: Mapping[str, Any]

    def fit(self, job: Job) -> "FittedModel":
        # The job's data already lacks an output of weight zero. Brackets serve both, so the heavier one keeps weight 1.
        weights = {name: weight / max(job.weights.values()) for name, weight in job.weights.items() if weight}
        metric = f"{job.select_on.name}_f1" if isinstance(job.select_on, Layer) else job.select_on.metric
        known = {span.type for document in job.train for span in document.annotations}
        own = {"loss_weights": weights, "metric_for_best_model": metric, "output": job.folder, "resume": True}
        train(train=job.train, dev=_readable(job.dev, known), **{**self.settings, **own})
        return FittedModel(job.folder)


@dataclass
class FittedModel:
    folder: Path

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        model, processor = load(self.folder, device_map="auto")
        return list(predict(model, processor, _readable(documents, processor.annotation_labels)))


def _readable(documents: Sequence[Document], labels: Collection[str | None]) -> list[Document]:
    """An upstream label that never occurred in training has no embedding, and so tells the model nothing."""
    return [replace(d, annotations=[span for span in d.annotations if span.type in labels]) for d in documents]
