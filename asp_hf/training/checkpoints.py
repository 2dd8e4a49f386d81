"""Start a run in an empty folder, or resume it from its last whole checkpoint."""

import json
from pathlib import Path

from transformers.trainer import TRAINER_STATE_NAME
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR
from transformers.utils import CONFIG_NAME

from ..hub.folders import is_taken
from ..processing.document import DataError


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
