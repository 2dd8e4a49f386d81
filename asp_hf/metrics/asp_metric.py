"""`score` as an `evaluate` module.

`evaluate.load` runs a copy of this file outside the package, which is why its imports are absolute.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import datasets
import evaluate

from asp_hf.metrics import score
from asp_hf.processing.document import Document

_Input = Document | Mapping[str, Any]


class ASPMetric(evaluate.Metric):
    """The config name is the task: `ner`, `ere` or `coref`. Without one, every layer of the references is scored."""

    def add(self, *, prediction: _Input, reference: _Input) -> None:
        """Add one document."""
        super().add(prediction=_serialised(prediction), reference=_serialised(reference))

    def add_batch(self, *, predictions: Iterable[_Input], references: Iterable[_Input]) -> None:
        """Add several documents."""
        super().add_batch(
            predictions=list(map(_serialised, predictions)), references=list(map(_serialised, references))
        )

    def _info(self) -> evaluate.MetricInfo:
        # Documents are stored as JSON, because a table of fixed columns would demand every optional key.
        return evaluate.MetricInfo(
            description="Entities, relations, and coreference by MUC, B-cubed and CEAF-e.",
            citation="",
            inputs_description=" Each is a Document, or a dict with its text and character offsets.",
            features=datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string")),
        )

    def _compute(
        self, predictions: Iterable[str], references: Iterable[str], symmetric: Collection[str] = ()
    ) -> dict[str, Any]:
        gold, predicted = ([Document.from_dict(json.loads(row)) for row in rows] for rows in (references, predictions))
        task = None if self.config_name == "default" else self.config_name
        return score(gold, predicted, task=task, symmetric=symmetric)


def _serialised(document: _Input) -> str:
    return json.dumps(document.to_dict() if isinstance(document, Document) else document)
