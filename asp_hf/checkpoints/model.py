"""The model class as it is installed. It adds what a published model's own code leaves out: making and publishing."""

from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from huggingface_hub.errors import LocalEntryNotFoundError
from transformers import PreTrainedModel
from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME

from ..modeling import modeling_asp
from ..modeling.adapters import BACKBONE, hub_options
from ..modeling.backbone import fuse_activations
from ..modeling.configuration_asp import ASPConfig
from ..modeling.heads import ASPHeads
from ..processing.processing_asp import ASPProcessor
from .card_edits import NO_EDITS, read_edits, renewed_card
from .folders import naming_write_errors
from .publishing import PEFT_FILES, check_base_is_shared, copy_licences, open_repository, upload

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

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | PathLike[str], *args: Any, **kwargs: Any) -> Self:
        """Load a whole model, or an adapter, which is merged into its base model.

        Beside the library's options it takes `precision`, and any setting, which replaces the stored one.
        """
        name, options = str(pretrained_model_name_or_path), hub_options(kwargs)
        base = ASPConfig.get_config_dict(name, **options)[0].get("base_model")
        try:
            return super().from_pretrained(name, *args, **kwargs)
        except OSError as error:
            if base and isinstance(error.__cause__, LocalEntryNotFoundError) and Path(name).is_dir():
                raise OSError(f"The base model {base} is not in the cache, and cannot be fetched. {error}") from error
            raise

    def save_pretrained(self, save_directory: str | PathLike[str], is_main_process: bool = True, **kwargs: Any) -> None:
        """Write a folder that loads on its own: weights, config, processor, code and card."""
        folder, pushes = Path(save_directory).resolve(), kwargs.pop("push_to_hub", False)
        commit = {name: kwargs.pop(name) for name in _COMMIT_OPTIONS if name in kwargs}
        with naming_write_errors(folder):
            if is_main_process and not folder.is_file():
                kwargs["state_dict"] = self._save_own_files(folder, kwargs.get("state_dict"))
            super().save_pretrained(save_directory, is_main_process, **kwargs)
        if is_main_process:
            _remove_stale_weights(folder)
        if pushes and is_main_process:
            check_base_is_shared(self.config)
            name, private = commit.pop("repo_id", folder.name), commit.pop("private", None)
            upload(folder, open_repository(name, private, commit.get("token")), **commit)

    def push_to_hub(
        self, repo_id: str, *, private: bool | None = None, token: str | bool | None = None, **options: Any
    ) -> Any:
        """Upload what `save_pretrained` writes. What you wrote in the repository's card or the model's own stays."""
        check_base_is_shared(self.config)
        repository, tags = open_repository(repo_id, private, token), options.pop("tags", None) or []
        with TemporaryDirectory() as name:
            folder, edits = Path(name), NO_EDITS
            self.save_pretrained(folder, max_shard_size=options.pop("max_shard_size", None) or "50GB")
            if self.name_or_path and Path(self.name_or_path).is_dir():
                edits = read_edits(self.name_or_path)
                copy_licences(self.name_or_path, folder)
            card = renewed_card(self.config, repository, brought=edits)
            card.metadata["tags"] += [tags] if isinstance(tags, str) else tags
            card.save(folder)
            return upload(folder, repository, token, **options)

    def _save_own_files(self, folder: Path, weights: dict[str, torch.Tensor] | None) -> dict[str, torch.Tensor] | None:
        """Write what the library would not, and return the weights that are left for it."""
        folder.mkdir(parents=True, exist_ok=True)
        edits = read_edits(folder)
        if edits.generated or edits is NO_EDITS:  # Any other README is not a model's card.
            renewed_card(self.config, folder.name, replaced=edits).save(folder)
        save_code(folder, self.config)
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


def _remove_stale_weights(folder: Path) -> None:
    """The library removes an earlier model's shards, but not their index, nor a single file, which it would prefer."""
    is_sharded = any(folder.glob("model-*-of-*.safetensors"))
    if (stale := folder / (SAFE_WEIGHTS_NAME if is_sharded else SAFE_WEIGHTS_INDEX_NAME)).is_file():
        stale.unlink()
