"""The Trainer's checkpoints: written without local paths, and resumed only if they are whole and of this run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME

from ..checkpoints.folders import naming_write_errors
from ..checkpoints.switching import load_into
from ..modeling.adapters import read_adapter
from .resuming import check_checkpoint, last_checkpoint


class SavingTrainer(Trainer):
    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> Any:
        """As the Trainer's, but a checkpoint that is damaged, or from other data or settings, is refused."""
        if resume_from_checkpoint is True:
            resume_from_checkpoint = str(last_checkpoint(Path(self.args.output_dir)) or "") or True
        if resume_from_checkpoint and resume_from_checkpoint is not True:
            check_checkpoint(Path(resume_from_checkpoint), self.model.config, self.processing_class)
        with naming_write_errors(Path(self.args.output_dir)):
            return super().train(resume_from_checkpoint, *args, **kwargs)

    def final_scores(self) -> dict[str, float]:
        """The dev scores of the weights that the model now has, if they were evaluated."""
        at_best = self.args.load_best_model_at_end and not self.is_in_train
        step = self.state.best_global_step if at_best else self.state.global_step
        logs = (entry for entry in self.state.log_history if entry["step"] == step)
        scores = {k.removeprefix("eval_"): v for entry in logs for k, v in entry.items() if k.startswith("eval_")}
        return {name: value for name, value in scores.items() if name.rpartition("_")[2] != "loss"}

    def get_batch_samples(self, epoch_iterator: Iterator[Any], num_batches: int, device: Any) -> Any:
        """Resumed from its very last step, the Trainer would take one more."""
        if self.state.global_step >= self.state.max_steps:
            self.control.should_training_stop = True
            return [], None
        return super().get_batch_samples(epoch_iterator, num_batches, device)

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Any] | None = None) -> None:
        if scores := self.final_scores():
            self.model.config.provenance |= {"scores": scores}
        folder = Path(output_dir or self.args.output_dir)
        with naming_write_errors(folder):
            super()._save(output_dir, state_dict)
        (folder / TRAINING_ARGS_NAME).unlink(missing_ok=True)  # It holds local paths, and resuming does without it.

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        if not self.model.config.base_model:
            return super()._load_from_checkpoint(resume_from_checkpoint, model)
        return load_into(self.model, read_adapter(str(resume_from_checkpoint)), str(resume_from_checkpoint))

    def _load_best_model(self) -> None:
        if not self.model.config.base_model or self.is_deepspeed_enabled or self.is_fsdp_enabled:
            return super()._load_best_model()
        return self._load_from_checkpoint(self.state.best_model_checkpoint)

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        """Tied embeddings are saved once, so their other names are not missing."""
        missing = [key for key in load_result.missing_keys if key not in self.model.all_tied_weights_keys]
        if wrong := missing + load_result.unexpected_keys:
            raise ValueError(f"The checkpoint is damaged or from other settings: it does not match at {wrong[0]}.")
