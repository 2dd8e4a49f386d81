"""Keep a model that reads its labels by name from forgetting, when it goes on to learn from a few examples.

Trained on those alone, it would lose its other labels, and give the new ones to any name in any text. So before
training it labels some passages on many subjects, and then keeps learning its own answers beside the new data.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from random import Random
from typing import Any

import yaml

from ..processing.document import Document
from ..processing.prediction import predict
from ..processing.processing_asp import ASPProcessor

# The passages seldom hold what the new labels mean, so the model's doubtful finds there are taken for errors.
_LEAST_SCORE_OF_NEW_LABELS = 0.9


def replayed_documents(model: Any, processor: ASPProcessor, data: Sequence[Document]) -> list[Document]:
    """Each passage twice, as the model labels it now: for its subject's labels, and for labels of the data."""
    random, passages = Random(0), list(_passages(with_relations=model.config.has_links))
    negatives = [replace(passage, asked=random.choice(data).asked) for passage in passages]
    was_training = model.training
    remembered = list(predict(model.eval(), processor, passages, verify=False))
    remembered += predict(model, processor, negatives, threshold=_LEAST_SCORE_OF_NEW_LABELS, verify=False)
    model.train(was_training)
    return remembered


def _passages(with_relations: bool) -> Iterator[Document]:
    for subject in yaml.safe_load(files(__package__).joinpath("replay.yaml").read_bytes()):
        for number, text in enumerate(subject["passages"]):
            # The model is asked for entities alone as often as for both.
            relations = subject["relations"] if with_relations and number % 2 else []
            yield Document(text, asked={"entities": subject["entities"], "relations": relations})
