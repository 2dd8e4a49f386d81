"""Load a whole model or an adapter with its processor, and refuse a folder whose parts do not belong together."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import Tensor
from transformers import AutoModel, AutoProcessor, PreTrainedModel
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME

from .adapters import find_file, hub_options, keys_in, merge, read_adapter, read_tensors
from .backbone import empty_weights, fuse_activations, is_t5_family, shorten_decoder
from .configuration_asp import ASPConfig, is_remote
from .model_settings import SHARED_WITH_PROCESSOR
from .network import ASPNetwork
from .products import check_precision
from .quiet import quietly
from .verifier import FOLDER, Verifier, read_verifier_adapter, save_verifier_adapter


class ASPLoader(ASPNetwork):
    """Reads whole models and adapters.

    Attributes:
        processor: The processor that was saved with the model, and is saved with it again.
        knows_names: Whether it has learnt to read labels by name, which further training should not make it forget.
    """

    processor: Any = None
    knows_names: bool = False

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | PathLike[str], *args: Any, **kwargs: Any) -> Self:
        """Load a whole model, or an adapter, which is merged into its base model.

        Beside the library's options it takes `precision`, and any setting, which replaces the stored one.
        """
        name, options = str(pretrained_model_name_or_path), hub_options(kwargs)
        stored, precision = ASPConfig.from_pretrained(name, **options), check_precision(kwargs.pop("precision", None))
        config, processor = _configured(stored, kwargs), None
        if find_file(name, PROCESSOR_NAME, **options):
            processor = _with_settings(load_processor(name, stored, **options), config, kwargs)
        wants_report, lenient = kwargs.pop("output_loading_info", False), kwargs.pop("ignore_mismatched_sizes", False)
        kwargs.pop("adapter_kwargs", None)  # The Auto classes would have PEFT add the adapter a second time.
        if stored.base_model:
            kwargs["state_dict"] = cls._merged_weights(name, stored, kwargs)
        kwargs |= {"config": config, "output_loading_info": True, "ignore_mismatched_sizes": True}
        try:
            with quietly("LOAD REPORT"):
                model, report = super().from_pretrained(None if "state_dict" in kwargs else name, *args, **kwargs)
        except SafetensorError as error:
            for file in Path(name).glob("*.safetensors"):
                keys_in(file)  # This names the one that is damaged.
            raise ValueError(f"{Path(name, SAFE_WEIGHTS_NAME)} is damaged: {error}") from None
        _check_weights(name, report, lenient, as_stored=config.settings == stored.settings)
        fuse_activations(model.backbone)
        model.processor, model.precision, model.knows_names = processor, precision, config.named_labels
        model.name_or_path = model.config.name_or_path = name
        has_own_verifier = stored.verifier and not stored.base_model and config.verifier == stored.verifier
        model.verifier = (has_own_verifier and _verifier_in(name, options)) or Verifier(
            model.verifier.name, hub_options(options, same_folder=False)
        )
        model.take_verifier_adapter(name, stored, **options)
        return (model, report) if wants_report else model  # type: ignore[return-value]

    def take_verifier_adapter(self, name: str, stored: ASPConfig, **options: Any) -> None:
        """Give the verifier what that of a stored model was taught, unless another verifier was chosen."""
        is_same = self.config.verifier == stored.verifier
        self.verifier.adapter = read_verifier_adapter(name, stored, **options) if is_same else {}
        self.config.has_verifier_adapter = bool(self.verifier.adapter)

    def save_pretrained(self, save_directory: str | PathLike[str], is_main_process: bool = True, **kwargs: Any) -> None:
        """Save the processor too, and with a whole model its verifier, so that the folder predicts on its own."""
        if is_main_process and not Path(save_directory).is_file():
            if self.processor is not None:
                self.processor.save_pretrained(str(save_directory))
            save_verifier_adapter(self.verifier.adapter, Path(save_directory))
        if is_main_process and self.config.verifier and self.config.has_links and not self.config.base_model:
            self.verifier.copy_to(Path(save_directory, FOLDER))
        with quietly():
            super().save_pretrained(save_directory, is_main_process, **kwargs)

    @classmethod
    def load_backbone(
        cls, name: str, layers: int | None = None, dtype: str | torch.dtype = "float32", **options: Any
    ) -> PreTrainedModel:
        """A plain T5-family model, or the one inside an ASP model, with the first `layers` of its decoder."""
        settings = _settings_of(name, options)
        if settings.get("model_type") == ASPConfig.model_type:
            backbone = cls.from_pretrained(name, dtype=dtype, **options).backbone
        elif is_t5_family(settings):
            with quietly("LOAD REPORT"):  # Leaving the language-model head behind is no news.
                backbone, report = AutoModel.from_pretrained(name, dtype=dtype, output_loading_info=True, **options)
            _check_weights(name, report, lenient=False, as_stored=False)
        else:
            raise ValueError(f"{name} is neither an ASP model nor a T5-family encoder-decoder.")
        if layers is not None:
            shorten_decoder(backbone, layers)
        return backbone

    @classmethod
    def _merged_weights(cls, name: str, config: ASPConfig, kwargs: Mapping[str, Any]) -> dict[str, Tensor]:
        """From a base model in one plain file, only the weights that the adapter keeps are read, one at a time."""
        adapter, base, scale = (
            read_adapter(name, **hub_options(kwargs)),
            str(config.base_model),
            config.lora_scale or 1.0,
        )
        options = hub_options(kwargs, same_folder=False) | {"revision": config.base_revision or "main"}
        # In float16 the library keeps some weights in full precision, so it does that rounding itself.
        dtype = torch.bfloat16 if kwargs.get("dtype") in ("bfloat16", torch.bfloat16) else torch.float32
        room, is_plain = empty_weights(config.backbone_config, dtype), is_t5_family(_settings_of(base, options))
        if is_plain and (path := find_file(base, SAFE_WEIGHTS_NAME, **options)) and room.keys() <= keys_in(path):
            return merge(adapter, read_tensors(path, room), scale, room)
        backbone = cls.load_backbone(base, config.backbone_config.num_decoder_layers, **options)
        return merge(adapter, backbone.state_dict().items(), scale, {})


def _verifier_in(name: str, options: Mapping[str, Any]) -> Verifier | None:
    """The copy that was saved with a whole model."""
    options = {**options, "subfolder": str(PurePosixPath(options.get("subfolder", ""), FOLDER))}
    location = str(Path(name).resolve()) if Path(name).is_dir() else name
    return Verifier(location, options) if find_file(name, CONFIG_NAME, **options) else None


def _settings_of(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    return ASPConfig.get_config_dict(name, **options)[0]


def _configured(stored: ASPConfig, kwargs: dict[str, Any]) -> ASPConfig:
    """The config to build from. It takes its settings out of `kwargs`."""
    given = kwargs.pop("config", None)
    if isinstance(given, str | PathLike):
        given = ASPConfig.from_pretrained(given, **hub_options(kwargs))
    # For a PEFT adapter on the Hub, `pipeline` passes the base model's config.
    config = given if getattr(given, "model_type", None) == ASPConfig.model_type else stored
    changes = {name: kwargs.pop(name) for name in stored.settings if name in kwargs}
    merged = {"base_model": None, "base_revision": None, "lora_scale": None}
    return ASPConfig.from_dict(config.to_dict() | changes | merged, attn_implementation=config._attn_implementation)


def load_processor(name: str, stored: ASPConfig, **options: Any) -> Any:
    """The processor that was saved with this config."""
    if Path(name).is_dir() and not find_file(name, PROCESSOR_NAME, **options):
        raise ValueError(f"{name} was saved without a processor, or is damaged: it lacks {PROCESSOR_NAME}.")
    processor = AutoProcessor.from_pretrained(name, trust_remote_code=is_remote(), **options)
    try:
        processor.check_fits(stored)
    except ValueError as error:
        raise ValueError(f"{Path(name, PROCESSOR_NAME)} does not match {CONFIG_NAME}. {error}") from None
    return processor


def _with_settings(processor: Any, config: ASPConfig, kwargs: dict[str, Any]) -> Any:
    """The processor with the config's labels. It takes its own settings out of `kwargs`."""
    changes = {key: kwargs.pop(key) for key in processor.to_dict() if key in kwargs}
    return replace(processor, **changes, **{key: getattr(config, key) for key in SHARED_WITH_PROCESSOR})


def _check_weights(name: str, report: Mapping[str, Any], lenient: bool, as_stored: bool) -> None:
    """With `as_stored`, no setting was changed, so every stored weight must have a place."""
    file = Path(name, SAFE_WEIGHTS_NAME)
    foreign = [key for key, *_ in report["mismatched_keys"] if not lenient]
    foreign += [key for key in report["unexpected_keys"] if as_stored or "lora_" in key]
    if foreign:
        raise ValueError(f"The weights of {file} are another model's: {min(foreign)} does not fit {CONFIG_NAME}.")
    if missing := report["missing_keys"]:
        raise ValueError(f"{file} is damaged, or another model's: it lacks {min(missing)}.")
