"""The Trainer's pushes to the Hub. Its own would upload `training_args.bin`, a pickle that can hold the token."""

import logging
from pathlib import Path
from typing import Any

from transformers import Trainer
from transformers.trainer_utils import HubStrategy

from ..checkpoints.publishing import check_base_is_shared, open_repository, upload

logger = logging.getLogger(__name__)


class PushingTrainer(Trainer):
    """Pushes a model that loads, at each checkpoint and at the end, and nothing else."""

    hub_model_id: str | None

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        check_base_is_shared(self.model.config)
        if self.args.hub_strategy in (HubStrategy.CHECKPOINT, HubStrategy.ALL_CHECKPOINTS):
            logger.warning("Only the model is pushed: the rest of a checkpoint is pickles and local paths.")
        if self.is_world_process_zero():
            name = self.args.hub_model_id or Path(self.args.output_dir).absolute().name
            private = self.args.hub_private_repo if private is None else private
            self.hub_model_id = open_repository(name, private, token or self.args.hub_token)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        if self.hub_model_id is None or private:
            self.init_hf_repo(token, private)
        self.save_model(_internal_call=True)
        options = {"commit_message": commit_message, "run_as_future": not blocking}
        return self._push(Path(self.args.output_dir), token, revision, **options)

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        """Keep the card that the model saves, which the Trainer's general one would replace."""

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if self.args.hub_strategy != HubStrategy.END:
            self._push(Path(checkpoint_folder), commit_message=f"Training in progress, step {self.state.global_step}")

    def _push(self, folder: Path, token: str | None = None, revision: str | None = None, **options: Any) -> Any:
        if self.hub_model_id is None:  # On every rank but the first.
            return None
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        token, revision = token or self.args.hub_token, revision or self.args.hub_revision
        return upload(folder, self.hub_model_id, token, revision=revision, **options)
