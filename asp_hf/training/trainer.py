"""The Hugging Face Trainer, fed with documents and evaluated by decoding."""

import logging
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm
from transformers import TrainerControl, TrainingArguments
from transformers.trainer import TRAINING_ARGS_NAME

from ..layers import find_layers, labels_in, learnt_part, only_layer, scored_task
from ..metrics import score
from ..modeling.configuration_asp import ASPConfig
from ..processing.asked import asked_part
from ..processing.document import Document
from ..processing.examples import Example
from ..processing.prediction import predict
from ..processing.processing_asp import ASPProcessor
from .data import Data, as_documents
from .dropout import set_dropout
from .lora import relative_rates
from .pushing import PushingTrainer
from .replay import replayed_documents
from .sampler import LengthSampler

logger = logging.getLogger(__name__)

_FEWEST_EXAMPLES = 80  # Fewer get as much replay as this many, since they are the likeliest to be overlearnt.


def main_metric(config: ASPConfig) -> str:
    if config.task == "coref":
        return "conll_f1"
    weights = config.loss_weights
    if not config.relation_labels or weights.get("entities", 1) > weights.get("relations", 1):
        return "entity_f1"
    return "relation_f1" if config.entity_labels else "relation_boundary_f1"


def default_windows(config: ASPConfig) -> int:
    """Links across windows can be learnt only from examples that hold several."""
    return 4 if config.has_links and config.passage_reach != 0 else 1


class ASPTrainer(PushingTrainer):
    """A `Trainer` whose datasets are documents, `datasets` objects or files.

    Args:
        head_learning_rate: That of the heads; `args.learning_rate` is the backbone's.
        relative_learning_rate: If given, each of LoRA's output matrices learns at this share of the typical size of the
            weight that it changes. T5's weights differ thirtyfold in size, so one rate barely moves most of them.
        windows_per_example: How many consecutive windows make one example. By default 4 if links cross windows.
        dropout: The rate in the backbone, by default its own.
        replay: Going on from a model that reads its labels by name, how many of its own answers on general text it
            learns again for each example of the data, so that it does not forget. 0 turns this off.
    """

    control: TrainerControl
    train_dataset: Any
    optimizer_cls_and_kwargs: tuple[type, dict[str, Any]] | None

    def __init__(
        self,
        model: Any,
        args: TrainingArguments | None = None,
        *,
        processing_class: ASPProcessor,
        train_dataset: Data | None = None,
        eval_dataset: Data | None = None,
        head_learning_rate: float = 1e-3,
        relative_learning_rate: float | None = None,
        windows_per_example: int | None = None,
        dropout: float | None = None,
        replay: float = 0.5,
        **kwargs: Any,
    ) -> None:
        if replay < 0:
            raise ValueError(f"`replay` is a share of at least 0, not {replay}.")
        documents = None if train_dataset is None else as_documents(train_dataset)
        self.processor, self.head_learning_rate = processing_class, head_learning_rate
        self.relative_rates = relative_rates(model, relative_learning_rate) if relative_learning_rate else {}
        self.asp_config: ASPConfig = model.config
        windows = windows_per_example or default_windows(model.config)
        model.processor = processing_class
        set_dropout(model.backbone, dropout)
        if args is not None and args.n_gpu > 1:
            args._n_gpu = 1  # DataParallel would part a document's windows; several GPUs need a launcher.
        super().__init__(
            model,
            args,
            data_collator=processing_class.collate,
            train_dataset=None if documents is None else self._examples(documents, windows),
            eval_dataset=None if eval_dataset is None else as_documents(eval_dataset),
            processing_class=processing_class,
            **kwargs,
        )
        self.replay, self.replayed = replay, 0
        if replay and documents and model.knows_names:
            asked = self._with_asked(documents)
            answers, _ = self.processor.training_examples(replayed_documents(model, self.processor, asked))
            self.train_dataset, self.replayed = self.train_dataset + answers, len(answers)

    @property
    def epoch_length(self) -> int:
        """In examples."""
        return len(self._get_train_sampler())

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: list[str] | None = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Decode the documents and score them against their own labels.

        Every rank decodes all of them: under ZeRO-3 each pass gathers weights, so the ranks must keep in step.
        """
        config = self.asp_config
        documents = self.eval_dataset if eval_dataset is None else as_documents(eval_dataset)
        gold = [learnt_part(document, config.loss_weights) for document in documents]
        gold = list(map(asked_part, self._with_asked(gold))) if config.named_labels else gold
        self.model.eval()
        stream = predict(self.model, self.processor, gold, batch_size=self.args.per_device_eval_batch_size)
        quiet = self.args.disable_tqdm or not self.is_world_process_zero()
        progress = tqdm(stream, "Decoding", len(gold), leave=False, disable=quiet)
        predicted = list(progress)
        scores = score(gold, predicted, task=scored_task(config, gold), symmetric=config.symmetric_relations)
        for layer in find_layers(gold):
            sides = ([only_layer(document, layer) for document in side] for side in (gold, predicted))
            scores[f"{layer}_f1"] = score(*sides, task="ner")["entity_f1"]
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items() if name.endswith("_f1")}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def final_scores(self) -> dict[str, float]:
        """The dev scores of the weights that the model now has, if they were evaluated."""
        at_best = self.args.load_best_model_at_end and not self.is_in_train
        step = self.state.best_global_step if at_best else self.state.global_step
        logs = (entry for entry in self.state.log_history if entry["step"] == step)
        return {k.removeprefix("eval_"): v for entry in logs for k, v in entry.items() if k.startswith("eval_")}

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Any] | None = None) -> None:
        if scores := self.final_scores():
            self.asp_config.provenance |= {"scores": scores}
        super()._save(output_dir, state_dict)
        # This pickle holds local paths, and resuming does not need it.
        Path(output_dir or self.args.output_dir or "", TRAINING_ARGS_NAME).unlink(missing_ok=True)

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        """Tied embeddings are saved once, and an adapter's backbone not at all, so neither is missing."""
        expected = {*self.model.all_tied_weights_keys, *(self.model._keys_to_ignore_on_save or ())}
        missing = [key for key in load_result.missing_keys if key not in expected]
        if wrong := missing + load_result.unexpected_keys:
            raise ValueError(f"The checkpoint is damaged or from other settings: it does not match at {wrong[0]}.")

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        model = self.model if model is None else model
        if self.optimizer is None:
            kind, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(self.args, model)
            self.optimizer_cls_and_kwargs = kind, options | {"params": self._parameter_groups(model)}
        return super().create_optimizer(model)

    def _parameter_groups(self, model: Any) -> list[dict[str, Any]]:
        decaying = set(self.get_decay_parameter_names(model))
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, parameter in model.named_parameters():
            if parameter.requires_grad:
                rate = self.head_learning_rate if "heads" in name.split(".") else self.args.learning_rate
                rate = self.relative_rates.get(parameter, rate)
                groups.setdefault((rate, self.args.weight_decay * (name in decaying)), []).append(parameter)
        return [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]

    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        examples = self.train_dataset if train_dataset is None else train_dataset
        update = self.args.train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size
        seed = self.args.seed if self.args.data_seed is None else self.args.data_seed
        drawn = math.ceil(self.replay * max(len(examples) - self.replayed, _FEWEST_EXAMPLES))
        return LengthSampler([example.length for example in examples], update, seed, self.replayed, drawn)

    def _with_asked(self, documents: list[Document]) -> list[Document]:
        """A document that does not say what was asked of it is asked the model's own labels and the data's."""
        own = {"entities": self.processor.entity_labels, "relations": self.processor.relation_labels}
        found = {"entities": labels_in(documents, "entities"), "relations": labels_in(documents, "relations")}
        usual = {layer: sorted({*own[layer], *found[layer]}) for layer in own}
        usual["relations"] = usual["relations"] if self.asp_config.has_links else []
        return [replace(document, asked=document.asked or usual) for document in documents]

    def _examples(self, data: list[Document], windows: int) -> list[Example]:
        documents = (learnt_part(document, self.asp_config.loss_weights) for document in data)
        examples, losses = self.processor.training_examples(documents, windows)
        for cause, count in losses.items():
            logger.warning("In the training data: %s: %d. They still count in evaluation.", cause, count)
        return examples
