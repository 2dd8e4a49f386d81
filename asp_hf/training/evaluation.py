"""The Trainer's `evaluate` and `predict`, by decoding documents.

Every rank decodes all of them: under ZeRO-3 each pass gathers weights, so the ranks must keep in step.
"""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import torch
from accelerate.utils import send_to_device
from tqdm.auto import tqdm
from transformers import EvalPrediction, Trainer, TrainerControl
from transformers.trainer_utils import PredictionOutput

from ..metrics import score
from ..metrics.layers import find_layers, labels_in, only_layer, predictable_part, scored_task
from ..modeling.configuration_asp import ASPConfig
from ..modeling.history import IGNORED
from ..processing.asked import asked_part
from ..processing.document import DataError, Document
from ..processing.examples import Example
from ..processing.prediction import predict
from ..processing.processing_asp import ASPProcessor
from .data import Data, as_documents

logger = logging.getLogger(__name__)

DevData = Data | Mapping[str, Data]


def read_dev_data(data: DevData) -> list[Document] | dict[str, list[Document]]:
    return (
        {name: as_documents(part) for name, part in data.items()} if isinstance(data, Mapping) else as_documents(data)
    )


def with_asked(documents: Sequence[Document], config: ASPConfig) -> list[Document]:
    """A document that does not say what was asked of it is asked the model's own labels and the data's."""
    own = {"entities": config.entity_labels, "relations": config.relation_labels}
    usual = {layer: sorted({*labels, *labels_in(documents, layer)}) for layer, labels in own.items()}
    usual["relations"] = usual["relations"] if config.has_links else []
    return [replace(document, asked=document.asked or usual) for document in documents]


class EvaluatingTrainer(Trainer):
    control: TrainerControl
    processing_class: ASPProcessor
    windows_per_example: int

    def evaluate(
        self, eval_dataset: DevData | None = None, ignore_keys: list[str] | None = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """The F1 scores and the `loss` of the documents. With a dict of dev sets, each name begins its own scores."""
        data = self.eval_dataset if eval_dataset is None else eval_dataset
        if isinstance(data, str) and isinstance(self.eval_dataset, dict):
            data = self.eval_dataset.get(data, data)
        if data is None:
            raise ValueError("There is nothing to evaluate on; pass `eval_dataset`.")
        sets, metrics = read_dev_data(data), dict[str, float]()
        for name, documents in sets.items() if isinstance(sets, dict) else [(None, sets)]:
            metrics |= self._run(documents, f"{metric_key_prefix}_{name}" if name else metric_key_prefix).metrics
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(
        self, test_dataset: Data, ignore_keys: list[str] | None = None, metric_key_prefix: str = "test"
    ) -> PredictionOutput:
        """Its `predictions` are documents. If the data has labels, `label_ids` has them and `metrics` the scores."""
        output = self._run(as_documents(test_dataset), metric_key_prefix, may_lack_labels=True)
        self.control = self.callback_handler.on_predict(self.args, self.state, self.control, output.metrics)
        return output

    def choose_verification(self) -> None:
        """Have the relations that were trained on verified too, if that scores better on the dev data."""
        config, data = self.model.eval().config, self.eval_dataset
        # ZeRO-3 would scatter the verifier's weights as they load.
        if not (data and config.verifier and config.trusted_relations) or self.is_deepspeed_enabled:
            return
        gold = self._learnt([each for part in (data.values() if isinstance(data, dict) else [data]) for each in part])
        plain, verified = (_f1_scores(gold, list(self._decode(gold, verify)), config) for verify in (None, True))
        if verified.get("relation_f1", 0) > plain.get("relation_f1", 0):
            config.trusted_relations = sorted({*config.trusted_relations} - {*labels_in(gold, "relations")})
            step = self.state.best_global_step if self.args.load_best_model_at_end else self.state.global_step
            self.state.log_history.append({f"eval_{name}": f1 for name, f1 in verified.items()} | {"step": step})

    def _learnt(self, documents: Sequence[Document]) -> list[Document]:
        """The part of the gold that the model is meant to find."""
        config = self.model.config
        gold = [predictable_part(document, config) for document in documents]
        return list(map(asked_part, with_asked(gold, config))) if config.named_labels else gold

    def _decode(self, gold: Sequence[Document], verify: bool | None) -> Iterator[Document]:
        size = self.args.per_device_eval_batch_size
        return predict(self.model, self.processing_class, gold, batch_size=size, verify=verify)

    def _run(self, documents: list[Document], prefix: str, may_lack_labels: bool = False) -> PredictionOutput:
        config, gold = self.model.eval().config, self._learnt(documents)
        stream = self._decode(gold, verify=False if self.is_in_train else None)  # A verifier learns nothing.
        quiet = self.args.disable_tqdm or not self.is_world_process_zero()
        predicted = list(tqdm(stream, "Decoding", len(gold), leave=False, disable=quiet))
        if may_lack_labels and not any(document.entities or document.clusters for document in gold):
            return PredictionOutput(predicted, None, {})
        scores = _f1_scores(gold, predicted, config) | {"loss": self._loss(gold)}
        if self.compute_metrics is not None:
            scores |= self.compute_metrics(EvalPrediction(predicted, gold))
        metrics = {f"{prefix}_{name.removeprefix(f'{prefix}_')}": value for name, value in scores.items()}
        return PredictionOutput(predicted, gold, metrics)

    def _loss(self, gold: Sequence[Document]) -> float:
        """For each step. Gold that the model cannot express, such as a label that it lacks, has no loss."""
        examples, left_out = [], len(gold)
        for document in gold:
            with suppress(DataError):
                examples += self.processing_class.training_examples([document], self.windows_per_example)[0]
                left_out -= 1
        examples.sort(key=lambda example: example.length)
        size = max(1, self.args.per_device_eval_batch_size // self.windows_per_example)
        sums = [part for first in range(0, len(examples), size) for part in self._sums(examples[first : first + size])]
        if left_out := left_out + sum(not steps for _, steps in sums):
            logger.warning("The loss leaves out %d examples that the model cannot express; F1 counts them.", left_out)
        steps = sum(steps for _, steps in sums)
        return sum(loss for loss, _ in sums) / steps if steps else math.nan

    @torch.no_grad()
    def _sums(self, examples: Sequence[Example]) -> Iterator[tuple[float, int]]:
        """The summed loss and the steps of a batch, or else of each example; zero for one that is forbidden."""
        batch: Any = send_to_device(self.data_collator(examples), self.args.device)
        try:
            loss = self.model(**batch, num_items_in_batch=1).loss.item()
        except ValueError:
            yield from [(0.0, 0)] if len(examples) == 1 else (part for one in examples for part in self._sums([one]))
        else:
            yield loss, int((batch["labels"] != IGNORED).sum())


def _f1_scores(gold: Sequence[Document], predicted: Sequence[Document], config: ASPConfig) -> dict[str, float]:
    scores = score(gold, predicted, task=scored_task(config, gold), symmetric=config.symmetric_relations)
    for layer in find_layers(gold):
        sides = ([only_layer(document, layer) for document in side] for side in (gold, predicted))
        scores[f"{layer}_f1"] = score(*sides, task="ner")["entity_f1"]
    return {name: value for name, value in scores.items() if name.endswith("_f1")}
