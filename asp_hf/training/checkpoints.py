"""Start a run in an empty folder, resume it from its last whole checkpoint, and clear its checkpoints at the end."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import TrainerState
from transformers.trainer import TRAINER_STATE_NAME
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR
from transformers.utils import CONFIG_NAME

from ..formats import atomic_write
from ..hub.folders import is_taken
from ..processing.document import DataError

_SUMMARY_NAME = "run.json"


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
