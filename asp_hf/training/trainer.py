"""The Hugging Face Trainer, fed with documents and evaluated by decoding."""

import logging
import math
from collections.abc import Callable
from typing import Any

import torch
from transformers import EvalPrediction, TrainingArguments

from ..checkpoints.model import ASPForStructuredPrediction
from ..metrics.layers import learnt_part
from ..modeling.backbone import set_dropout
from ..modeling.configuration_asp import ASPConfig
from ..processing.examples import Example, examples_of
from ..processing.processing_asp import ASPProcessor
from .data import Data, Encoded, as_documents
from .evaluation import DevData, EvaluatingTrainer, read_dev_data, with_asked
from .pushing import PushingTrainer
from .ranks import relative_rates
from .replay import replayed_documents
from .resuming import data_digests
from .sampler import LengthSampler
from .saving import SavingTrainer
from .settings import Updates

logger = logging.getLogger(__name__)

_FEWEST_EXAMPLES = 80  # Fewer get as much replay as this many, since they are the likeliest to be overlearnt.
_NO_LOGITS = "its loss and its predictions are not made from one tensor of logits"
_UNSUPPORTED = ("label_smoothing_factor", "compute_loss_func", "preprocess_logits_for_metrics", "batch_eval_metrics")


def main_metric(config: ASPConfig) -> str:
    if config.task == "coref":
        return "conll_f1"
    if config.event_labels:
        return "argument_f1" if config.role_labels else "trigger_f1"
    weights = config.loss_weights
    if not config.relation_labels or weights.get("entities", 1) > weights.get("relations", 1):
        return "entity_f1"
    return "relation_f1" if config.entity_labels else "relation_boundary_f1"


def default_windows(config: ASPConfig) -> int:
    """Links across windows can be learnt only from examples that hold several."""
    return 4 if config.has_links and config.passage_reach != 0 else 1


class ASPTrainer(EvaluatingTrainer, SavingTrainer, PushingTrainer):
    """A `Trainer` whose datasets are documents, `datasets` objects or files.

    It takes the settings of updates, and the arguments of any `Trainer`. Some of those have a meaning of their own:

    Args:
        eval_dataset: One dev set, or a dict of them by name.
        processing_class: By default the model's own processor.
        data_collator: Turns a list of examples into a batch; by default the processor's `collate`.
        compute_metrics: Its `predictions` and `label_ids` are lists of documents. What it returns joins the scores.
    """

    train_dataset: Any
    optimizer_cls_and_kwargs: tuple[type, dict[str, Any]] | None

    def __init__(
        self,
        model: ASPForStructuredPrediction | None = None,
        args: TrainingArguments | None = None,
        *,
        processing_class: ASPProcessor | None = None,
        train_dataset: Data | None = None,
        eval_dataset: DevData | None = None,
        data_collator: Callable[[list[Example]], dict[str, torch.Tensor]] | None = None,
        compute_metrics: Callable[[EvalPrediction], dict[str, float]] | None = None,
        head_learning_rate: float = Updates.head_learning_rate,
        relative_learning_rate: float | None = Updates.relative_learning_rate,
        windows_per_example: int | None = Updates.windows_per_example,
        dropout: float | None = Updates.dropout,
        replay: float = Updates.replay,
        **kwargs: Any,
    ) -> None:
        self.updates = Updates(head_learning_rate, relative_learning_rate, windows_per_example, dropout, replay)
        _check_arguments(self.updates, args, kwargs)
        if train_dataset is not None and not isinstance(train_dataset, Encoded):
            train_dataset = Encoded(as_documents(train_dataset), [])
        dev = None if eval_dataset is None else read_dev_data(eval_dataset)
        self.digests = data_digests(train_dataset.documents if train_dataset else None, dev)
        self.processor = processing_class
        if args is not None and args.n_gpu > 1:
            args._n_gpu = 1  # DataParallel would part a document's windows; several GPUs need a launcher.
        # The examples are made below, since with `model_init` only the Trainer makes the model that they depend on.
        data = {"train_dataset": None if train_dataset is None else [], "eval_dataset": dev}
        super().__init__(model and self._adopt(model), args, compute_metrics=compute_metrics, **data, **kwargs)
        self.processing_class = self.callback_handler.processing_class = self.model.processor
        self.data_collator = data_collator or self.processing_class.collate
        self.windows_per_example, self.replayed = windows_per_example or default_windows(self.model.config), 0
        if train_dataset is not None:
            self.train_dataset = self._examples(train_dataset)

    @property
    def epoch_length(self) -> int:
        """In examples."""
        return len(self._get_train_sampler())

    def call_model_init(self, trial: Any = None) -> ASPForStructuredPrediction:
        return self._adopt(super().call_model_init(trial))

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        model, given = self.model if model is None else model, self.optimizer_cls_and_kwargs
        if self.optimizer is None:
            kind, options = given or self.get_optimizer_cls_and_kwargs(self.args, model)
            self.optimizer_cls_and_kwargs = kind, options | {"params": self._parameter_groups(model)}
        optimizer = super().create_optimizer(model)
        self.optimizer_cls_and_kwargs = given  # The next trial of a search has other rates and other weights.
        return optimizer

    def _adopt(self, model: ASPForStructuredPrediction) -> ASPForStructuredPrediction:
        processor = self.processor or getattr(model, "processor", None)
        if processor is None:
            raise ValueError("The model has no processor; make it with `prepare_model`, or pass `processing_class`.")
        processor.check_fits(model.config)
        model.processor = processor
        if self.digests:
            model.config.provenance |= {"data": self.digests}
        set_dropout(model.backbone, self.updates.dropout)
        share = self.updates.relative_learning_rate
        self.relative_rates = relative_rates(model, share) if share else {}
        return model

    def _parameter_groups(self, model: Any) -> list[dict[str, Any]]:
        decaying = set(self.get_decay_parameter_names(model))
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, parameter in model.named_parameters():
            if parameter.requires_grad:
                rate = self.updates.head_learning_rate if "heads" in name.split(".") else self.args.learning_rate
                rate = self.relative_rates.get(parameter, rate)
                groups.setdefault((rate, self.args.weight_decay * (name in decaying)), []).append(parameter)
        return [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]

    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        examples = self.train_dataset if train_dataset is None else train_dataset
        update = self.args.train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size
        seed = self.args.seed if self.args.data_seed is None else self.args.data_seed
        drawn = math.ceil(self.updates.replay * max(len(examples) - self.replayed, _FEWEST_EXAMPLES))
        return LengthSampler([example.length for example in examples], update, seed, self.replayed, drawn)

    def _examples(self, data: Encoded) -> list[Example]:
        config, processor = self.model.config, self.processing_class
        gold = data.gold or (processor.encode_gold(learnt_part(d, config.loss_weights)) for d in data.documents)
        examples, left_out = examples_of(gold, self.windows_per_example)
        for cause, count in left_out.items():
            logger.warning("In the training data: %s: %d. They still count in evaluation.", cause, count)
        if self.updates.replay and data.documents and self.model.knows_names:
            remembered = replayed_documents(self.model, processor, with_asked(data.documents, config))
            answers, _ = processor.training_examples(remembered)
            examples, self.replayed = examples + answers, len(answers)
        return examples


def _check_arguments(updates: Updates, args: TrainingArguments | None, keywords: dict[str, Any]) -> None:
    if updates.replay < 0:
        raise ValueError(f"`replay` is a share of at least 0, not {updates.replay}.")
    for name in _UNSUPPORTED:
        if keywords.get(name) or getattr(args, name, None):
            raise ValueError(f"An ASP model cannot be trained with `{name}`: {_NO_LOGITS}.")
