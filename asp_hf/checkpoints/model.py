"""The model class as it is installed. It adds what a published model's own code leaves out: making and publishing."""

from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from huggingface_hub import ModelCard
from huggingface_hub.constants import REPOCARD_NAME
from transformers import PreTrainedModel
from transformers.dynamic_module_utils import custom_object_save

from ..modeling import modeling_asp
from ..modeling.adapters import BACKBONE
from ..modeling.backbone import fuse_activations
from ..modeling.configuration_asp import ASPConfig
from ..modeling.heads import ASPHeads
from ..processing.processing_asp import ASPProcessor
from .card import model_card
from .folders import naming_write_errors
from .publishing import PEFT_FILES, check_base_is_shared, open_repository, upload

_COMMIT_OPTIONS = ("repo_id", "private", "token", "commit_message", "create_pr")


class ASPForStructuredPrediction(modeling_asp.ASPForStructuredPrediction):
    """Finds entities, relations or coreference by copying its input and bracketing it.

    Attributes:
        processor: The processor that was saved with the model, and is saved with it again.
    """

    _auto_class: Any = None  # The code that is saved with a model is the parent's.
    processor: ASPProcessor

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoModel") -> None:
        """There is nothing to do: the code is always saved."""

    @classmethod
    def from_backbone(cls, backbone: str | PathLike[str] | PreTrainedModel, **settings: Any) -> Self:
        """A model with untrained heads over a pretrained T5-family model. The settings are `ASPConfig`'s."""
        loaded = backbone if isinstance(backbone, PreTrainedModel) else cls.load_backbone(str(backbone))
        with torch.device("meta"):
            model = cls(ASPConfig(backbone_config=loaded.config, **settings))
        model.backbone, model.heads = loaded, ASPHeads(model.config).to(loaded.device).apply(model._init_weights)
        model.heads.start_afresh(embedding_scale=loaded.get_input_embeddings().weight.float().std().item())
        fuse_activations(loaded)
        return model.eval()

    def save_pretrained(self, save_directory: str | PathLike[str], is_main_process: bool = True, **kwargs: Any) -> None:
        """Write a folder that loads on its own: weights, config, processor, code and card."""
        folder, pushes = Path(save_directory).resolve(), kwargs.pop("push_to_hub", False)
        commit = {name: kwargs.pop(name) for name in _COMMIT_OPTIONS if name in kwargs}
        with naming_write_errors(folder):
            if is_main_process and not folder.is_file():
                kwargs["state_dict"] = self._save_own_files(folder, kwargs.get("state_dict"))
            super().save_pretrained(save_directory, is_main_process, **kwargs)
        if pushes and is_main_process:
            check_base_is_shared(self.config)
            name, private = commit.pop("repo_id", folder.name), commit.pop("private", None)
            upload(folder, open_repository(name, private, commit.get("token")), **commit)

    def push_to_hub(
        self, repo_id: str, *, private: bool | None = None, token: str | bool | None = None, **options: Any
    ) -> Any:
        """Upload what `save_pretrained` writes. A card that the repository already has stays."""
        check_base_is_shared(self.config)
        repository, tags = open_repository(repo_id, private, token), options.pop("tags", None) or []
        with TemporaryDirectory() as folder:
            self.save_pretrained(folder, max_shard_size=options.pop("max_shard_size", None) or "50GB")
            card = self._published_card(repository, token)
            card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or ()), *tags]))
            card.save(Path(folder, REPOCARD_NAME))
            return upload(Path(folder), repository, token, **options)

    def _published_card(self, repository: str, token: Any) -> ModelCard:
        try:
            card = ModelCard.load(repository, token=token)
        except OSError:
            return model_card(self.config, repository)
        return card if card.data.get("pipeline_tag") else model_card(self.config, repository)  # Not a blank one.

    def _save_own_files(self, folder: Path, weights: dict[str, torch.Tensor] | None) -> dict[str, torch.Tensor] | None:
        """Write what the library would not, and return the weights that are left for it."""
        folder.mkdir(parents=True, exist_ok=True)
        save_code(folder, self.config)
        if not (folder / REPOCARD_NAME).exists():
            model_card(self.config, folder.name).save(folder / REPOCARD_NAME)
        if not self.config.base_model:
            for name in PEFT_FILES:  # The library would apply an earlier adapter's to the whole model.
                (folder / name).unlink(missing_ok=True)
            return weights
        from .lora import save_peft_files  # PEFT is slow to import, and predicting does without it.

        weights = weights or self.state_dict()
        save_peft_files(weights, self.config, folder)
        return {key: tensor for key, tensor in weights.items() if not key.startswith(BACKBONE)}


def save_code(folder: Path, config: ASPConfig) -> None:
    """Copy the code that predicts, and name it in the config. The library asks for an instance, to find its class."""
    custom_object_save(object.__new__(modeling_asp.ASPForStructuredPrediction), folder, config)
