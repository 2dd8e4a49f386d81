"""Start a run in an empty folder, resume it from its last whole checkpoint, and clear its checkpoints at the end."""

import hashlib
import json
import re
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from transformers import TrainerState
from transformers.trainer import TRAINER_STATE_NAME
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR
from transformers.utils import CONFIG_NAME

from ..formats import atomic_write
from ..formats.atomic import is_taken
from ..modeling.adapters import keys_in
from ..modeling.configuration_asp import ASPConfig
from ..processing.document import DataError, Document
from ..processing.processing_asp import ASPProcessor
from ..processing.processor_settings import ProcessorSettings
from .settings import SETTINGS, Start, Updates, settings_of

_SUMMARY_NAME = "run.json"
# The Trainer's arguments that shape the weights. The others, such as a run's length or its logging, may change.
_SHAPING = re.compile(
    r"learning_rate|lr_scheduler_\w+|warmup_steps|weight_decay|adam_\w+|optim|max_grad_norm|(data_)?seed"
    r"|per_device_train_batch_size|gradient_accumulation_steps"
)


def check_output(output: Path, resume: bool) -> None:
    if not resume and is_taken(output):
        raise DataError(f"{output} is not empty; resume the run with --resume, or choose another folder")
    if (output / CONFIG_NAME).exists() and not last_checkpoint(output):
        raise DataError(f"{output} holds a model but no checkpoint to resume from; choose another folder")


def last_checkpoint(output: Path) -> Path | None:
    """The Trainer writes its state after all else, so a checkpoint is whole if that file is."""
    steps = {}
    for state in output.glob(f"{PREFIX_CHECKPOINT_DIR}-*/{TRAINER_STATE_NAME}"):
        try:
            steps[json.loads(state.read_bytes())["global_step"]] = state.parent
        except json.JSONDecodeError:
            continue
    return steps[max(steps)] if steps else None


def kept_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those that a run must keep to its end, as its config stores them."""
    kept = {name: value for name, value in settings.items() if name in SETTINGS or _SHAPING.fullmatch(name)}
    return json.loads(json.dumps(kept, default=lambda value: str(value).removeprefix("torch.")))


def resumed_settings(folder: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that the run started with hold to its end. One that is given again must be the same."""
    config = ASPConfig.from_pretrained(folder)
    if (stored := config.provenance.get("settings")) is None:  # Formats 1 and 2 kept none.
        return dict(given)
    defaults = asdict(Start()) | asdict(Updates()) | config.settings
    for name, value in kept_settings(given).items():
        if value != (before := (defaults | stored).get(name, "its default")):
            raise DataError(
                f"cannot resume {folder}: `{name}` has changed from {before} to {value}; "
                "leave it out, or choose another folder"
            )
    return stored | dict(given)


def data_digests(
    train: list[Document] | None, dev: list[Document] | dict[str, list[Document]] | None
) -> dict[str, str]:
    parts = {"train": train, "dev": [*chain(*dev.values())] if isinstance(dev, dict) else dev}
    return {name: _digest(documents) for name, documents in parts.items() if train and documents is not None}


def _digest(documents: Iterable[Document]) -> str:
    """This changes with any text or label, and not with a predicted span's score or a document's name."""
    summed = hashlib.sha256()
    for document in documents:
        record = json.loads(json.dumps(document.to_dict() | {"id": None}), object_hook=lambda d: d | {"score": None})
        summed.update(json.dumps(record, sort_keys=True).encode())
    return summed.hexdigest()[:16]


def check_same_data(folder: Path, digests: Mapping[str, str]) -> None:
    """A run of format 1 kept no digests, and so is told apart by its labels alone."""
    for part, stored in ASPConfig.from_pretrained(folder).provenance.get("data", {}).items():
        if digests.get(part, stored) != stored:
            raise DataError(f"cannot resume {folder}: the {part} data has changed; restore it, or start anew")


def check_checkpoint(folder: Path, config: ASPConfig, processor: ASPProcessor) -> None:
    """Refuse a checkpoint that is cut short, or that was made from other data, labels or settings."""
    for file in folder.glob("*.safetensors"):
        keys_in(file)
    for file in (*folder.glob("*.pt"), *folder.glob("*.pth")):
        if not zipfile.is_zipfile(file):
            raise DataError(f"{file} is damaged; delete its folder to resume from the checkpoint before")
    stored = settings_of(ProcessorSettings, ASPProcessor.get_processor_dict(str(folder))[0])
    stored |= ASPConfig.from_pretrained(folder).settings
    now = json.loads(json.dumps(processor.to_dict() | config.settings))
    if changed := [name for name in stored if stored[name] != now[name]]:
        name = min(changed, key=lambda name: not name.endswith("labels"))
        raise DataError(
            f"cannot resume {folder}: `{name}` has changed from {stored[name]} to {now[name]}; "
            "restore the data and the settings, or choose another folder"
        )
    check_same_data(folder, config.provenance.get("data", {}))


def finish(output: Path, state: TrainerState, scores: Mapping[str, float]) -> None:
    """Replace the checkpoints of a run whose model is saved with a summary, which tells `resume` that it is done."""
    checkpoints = list(output.glob(f"{PREFIX_CHECKPOINT_DIR}-*/"))
    if checkpoints:
        lengths = {"max_steps": state.max_steps, "num_train_epochs": state.num_train_epochs}
        with atomic_write(output / _SUMMARY_NAME) as file:
            json.dump(lengths | {"scores": scores, "log_history": state.log_history}, file, indent=2)
    for checkpoint in checkpoints:
        shutil.rmtree(checkpoint)


def finished_scores(output: Path, settings: Mapping[str, Any]) -> dict[str, float] | None:
    """The dev scores of the run in this folder, if it has finished."""
    if not (output / _SUMMARY_NAME).is_file():
        return None
    summary = json.loads((output / _SUMMARY_NAME).read_bytes())
    length = "max_steps" if settings.get("max_steps", 0) > 0 else "num_train_epochs"
    if settings.get(length, 0) > summary[length]:
        raise DataError(
            f"the run in {output} has finished and kept no checkpoint to lengthen it from; go on from it with --model, "
            "or train with --save-total-limit to keep checkpoints"
        )
    return summary["scores"]
