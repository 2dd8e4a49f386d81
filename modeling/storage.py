"""Loading and saving. A saved folder is self-contained: weights, config, processor, code and card."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self

import torch
from huggingface_hub import HfApi, ModelCard
from huggingface_hub.constants import REPOCARD_NAME
from transformers import AutoModel, AutoProcessor, PreTrainedConfig, PreTrainedModel
from transformers.utils import PROCESSOR_NAME, cached_file
from transformers.utils.logging import get_logger

from .adapters import hub_options, merged_weights, shorten_decoder
from .card import model_card
from .configuration_asp import ASPConfig, is_remote
from .heads import ASPHeads
from .network import ASPNetwork, fuse_activations


class ASPStorage(ASPNetwork):
    """Reads and writes whole models and adapters.

    Attributes:
        processor: The processor that was saved with the model, and is saved with it again.
        knows_names: Whether it has learnt to read labels by name, which further training should not make it forget.
    """

    processor: Any = None
    knows_names: bool = False

    @classmethod
    def from_backbone(cls, backbone: str | PathLike[str] | PreTrainedModel, **settings: Any) -> Self:
        """A model with untrained heads over a pretrained T5-family model. The settings are `ASPConfig`'s."""
        loaded = backbone if isinstance(backbone, PreTrainedModel) else cls._load_backbone(str(backbone))
        with torch.device("meta"):
            model = cls(ASPConfig(backbone_config=loaded.config, **settings))
        model.backbone, model.heads = loaded, ASPHeads(model.config).to(loaded.device).apply(model._init_weights)
        model.heads.start_afresh(embedding_scale=loaded.get_input_embeddings().weight.float().std().item())
        fuse_activations(loaded)
        return model.eval()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load a whole model, or an adapter, which is merged into its base model."""
        name, options = str(pretrained_model_name_or_path), hub_options(kwargs)
        config = kwargs.pop("config", None)
        if not isinstance(config, PreTrainedConfig):
            config = ASPConfig.from_pretrained(config or name, **options)
        wants_report = kwargs.pop("output_loading_info", False)
        if config.base_model:
            backbone = cls._load_backbone(config.base_model, **hub_options(kwargs, same_folder=False))
            shorten_decoder(backbone, config.backbone_config.num_decoder_layers)
            kwargs["state_dict"] = merged_weights(name, backbone, config.lora_scale, **options)
            config = ASPConfig.from_dict(config.to_dict() | {"base_model": None, "lora_scale": None})
        source = None if "state_dict" in kwargs else name
        model, report = super().from_pretrained(source, *args, config=config, output_loading_info=True, **kwargs)
        if report["missing_keys"]:
            raise ValueError(f"The checkpoint {name} is damaged: it lacks {', '.join(sorted(report['missing_keys']))}.")
        fuse_activations(model.backbone)
        model.knows_names = config.named_labels
        model.name_or_path = model.config.name_or_path = name
        if cached_file(name, PROCESSOR_NAME, _raise_exceptions_for_missing_entries=False, **options):
            model.processor = AutoProcessor.from_pretrained(name, trust_remote_code=is_remote(), **options)
        return (model, report) if wants_report else model

    def save_pretrained(self, save_directory: str | PathLike[str], is_main_process: bool = True, **kwargs: Any) -> None:
        folder = Path(save_directory).resolve()
        if is_main_process and not folder.is_file():
            if self.processor is not None:
                self.processor.save_pretrained(str(folder))
            if not (folder / REPOCARD_NAME).exists():
                model_card(self.config, folder.name).save(folder / REPOCARD_NAME)
        super().save_pretrained(save_directory, is_main_process, **kwargs)

    def check_base_is_shared(self) -> None:
        if self.config.base_model and Path(self.config.base_model).is_absolute():
            raise ValueError("This adapter's base model is a local folder; merge the two with `asp-hf export` first.")

    def push_to_hub(self, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        self.check_base_is_shared()
        repository = open_repository(repo_id, kwargs.get("private"), kwargs.get("token"))
        return super().push_to_hub(repository, *args, **kwargs)

    def _upload_modified_files(self, working_dir: Any, repo_id: str, files_timestamps: Any, **kwargs: Any) -> Any:
        """The library's `push_to_hub` leaves out files that it did not write, and puts a blank card over ours."""
        card = Path(working_dir, REPOCARD_NAME)
        if not ModelCard.load(card).data.get("pipeline_tag"):
            model_card(self.config, repo_id).save(card)
        return super()._upload_modified_files(working_dir, repo_id, {}, **kwargs)

    @classmethod
    def _load_backbone(cls, name: str, dtype: Any = torch.float32, **options: Any) -> PreTrainedModel:
        """A plain T5-family model, or the one inside an ASP model."""
        settings, _ = ASPConfig.get_config_dict(name, **options)
        if settings.get("model_type") == ASPConfig.model_type:
            return cls.from_pretrained(name, dtype=dtype, **options).backbone
        if not settings.get("is_encoder_decoder") or "d_kv" not in settings:
            raise ValueError(f"{name} is neither an ASP model nor a T5-family encoder-decoder.")
        # Leaving the language-model head behind is no news; anything missing still is.
        with without_log("LOAD REPORT"):
            return AutoModel.from_pretrained(name, dtype=dtype, **options)


def open_repository(name: str, private: bool | None, token: str | None = None) -> str:
    """Create a repository on the Hub unless it exists, and return its full name."""
    api = HfApi(token=token)
    repository = api.create_repo(name, private=private, exist_ok=True).repo_id
    if private and not api.model_info(repository).private:  # Creating leaves an existing one as it is.
        raise ValueError(f"{repository} exists and is public; make it private on the Hub, or choose another name.")
    return repository


@contextmanager
def without_log(words: str) -> Iterator[None]:
    """Hide the messages of loading a model that have these words, unless they say that a weight is missing."""

    def is_news(record: Any) -> bool:
        return words not in record.getMessage() or "MISSING" in record.getMessage()

    logger = get_logger("transformers.modeling_utils")
    logger.addFilter(is_news)
    try:
        yield
    finally:
        logger.removeFilter(is_news)
