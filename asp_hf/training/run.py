"""A whole training run, with defaults that need no tuning."""

import math
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments, set_seed

from ..checkpoints.catalogue import Name, locate
from ..checkpoints.model import ASPForStructuredPrediction
from .data import Data, as_documents
from .preparation import prepare
from .resuming import (
    check_output,
    check_same_data,
    data_digests,
    finish,
    finished_scores,
    kept_settings,
    last_checkpoint,
    resumed_settings,
)
from .settings import Start, Updates
from .trainer import ASPTrainer, default_windows, main_metric

_UPDATES, _EPOCHS = 1000, (3, 30)
# A model that knows labels by name has far less to learn, and more to forget.
_UPDATES_BY_NAME, _EPOCHS_BY_NAME, _RATES_BY_NAME = 200, (3, 6), (5e-4, 3e-4)


def train(
    model: Name,
    train: Data,
    dev: Data | None = None,
    *,
    output: Name,
    resume: bool = False,
    format: str | None = None,
    columns: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    **settings: Any,
) -> dict[str, float]:
    """Train a model and save it in `output`: the best on `dev`, whose scores are returned, or else the last.

    Args:
        model: A plain T5-family backbone, or an ASP model to go on from.
        resume: Whether to go on from the last whole checkpoint in `output`, which must otherwise be empty.
            A finished run keeps checkpoints only if `save_total_limit` says how many.
        format: With `columns`, `text_column` and `encoding`, how to read the files; see `read_documents`.
        settings: Any setting, or any keyword of `TrainingArguments`.
    """
    folder = Path(output)
    scores = finished_scores(folder, settings) if resume else None
    if scores is None:
        check_output(folder, resume)
    if resume and (started := folder if scores is not None else last_checkpoint(folder)):
        settings = resumed_settings(started, settings)
    kept = kept_settings(settings)
    reading = {"format": format, "columns": columns, "text_column": text_column, "encoding": encoding}
    documents = as_documents(train, **reading)
    held_out = None if dev is None else as_documents(dev, **reading)
    if scores is not None:
        check_same_data(folder, data_digests(documents, held_out))
        return scores
    arguments, own, start = (_take(owner, settings) for owner in (TrainingArguments, Updates, Start))

    set_seed(arguments.get("seed", TrainingArguments.seed))
    # The model comes before the arguments, under which ZeRO-3 would scatter its weights before they are all set.
    network, encoded = prepare(locate(model), documents, Start(**start), settings)
    network.config.provenance |= {"settings": kept}
    windows = own.get("windows_per_example") or default_windows(network.config)
    defaults = _default_arguments(network, windows, held_out is not None, arguments)
    if network.knows_names:
        defaults["learning_rate"] = min(defaults["learning_rate"], _RATES_BY_NAME[0])
        own.setdefault("head_learning_rate", _RATES_BY_NAME[1])
    trainer = ASPTrainer(
        network,
        TrainingArguments(**defaults | arguments | {"output_dir": str(folder)}),
        train_dataset=encoded,
        eval_dataset=held_out,
        **own,
    )
    if "num_train_epochs" not in arguments:
        trainer.args.num_train_epochs = _default_epochs(trainer)
    checkpoint = last_checkpoint(folder)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    if "trusted_relations" not in settings:
        trainer.choose_verification()
    trainer.save_model()
    if "save_total_limit" not in arguments and trainer.args.should_save:
        finish(folder, trainer.state, trainer.final_scores())
    return trainer.final_scores()


def _take(owner: Any, settings: dict[str, Any]) -> dict[str, Any]:
    """Take the fields of a dataclass out of the settings."""
    return {field.name: settings.pop(field.name) for field in fields(owner) if field.init and field.name in settings}


def _default_arguments(
    model: ASPForStructuredPrediction, windows: int, evaluates: bool, chosen: dict[str, Any]
) -> dict[str, Any]:
    strategy = chosen.get("eval_strategy", "steps") if evaluates else "no"
    defaults = {
        "learning_rate": 1e-3 if model.config.base_model else 1e-4,
        "per_device_train_batch_size": 8 if windows == 1 else 1,
        "per_device_eval_batch_size": 16,
        "warmup_steps": 0.05,
        "logging_steps": 0.02,
        "eval_strategy": strategy,
        "eval_steps": 0.125,
        "save_strategy": "steps" if strategy == "no" else strategy,
        "save_steps": chosen.get("eval_steps", 0.125),
        "save_total_limit": 2,
        "use_cpu": not torch.accelerator.is_available(),  # Otherwise ranks on CPUs would each train alone.
        "ddp_find_unused_parameters": False,
    }
    if strategy != "no":
        defaults |= {"load_best_model_at_end": True, "metric_for_best_model": main_metric(model.config)}
    return defaults


def _default_epochs(trainer: ASPTrainer) -> int:
    updates, (least, most) = (_UPDATES_BY_NAME, _EPOCHS_BY_NAME) if trainer.model.knows_names else (_UPDATES, _EPOCHS)
    batches = math.ceil(trainer.epoch_length / trainer.args.per_device_train_batch_size)
    return min(max(math.ceil(updates / batches), least), most)
