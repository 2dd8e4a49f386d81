"""Several adapters, each with its own task and labels, over one loaded backbone."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.utils import SAFE_WEIGHTS_NAME

from ..modeling.adapters import BACKBONE, rank_of, read_adapter
from ..modeling.backbone import shorten_decoder
from ..modeling.configuration_asp import ASPConfig
from ..modeling.loading import load_processor
from .catalogue import Name, locate
from .lora import add_lora
from .model import ASPForStructuredPrediction


def load_adapters(
    *names: Name, dtype: str | torch.dtype = "float32", device: str | torch.device = "cpu"
) -> list[ASPForStructuredPrediction]:
    """A model for each adapter. Those of one base model share its weights, so switching is just calling another."""
    configs = [ASPConfig.from_pretrained(locate(name)) for name in names]
    if whole := [name for name, config in zip(names, configs, strict=True) if not config.base_model]:
        raise ValueError(f"{whole[0]} is a whole model, not an adapter; use `load` for it.")
    bases = {
        (base, revision): ASPForStructuredPrediction.load_backbone(str(base), None, dtype, revision=revision or "main")
        for base, revision in {(config.base_model, config.base_revision) for config in configs}
    }
    backbones = (bases[config.base_model, config.base_revision].to(device) for config in configs)
    return list(map(_attach, map(locate, names), configs, backbones))


def load_into(model: ASPForStructuredPrediction, adapter: Mapping[str, Tensor], location: str) -> None:
    """Give a model with LoRA the weights of an adapter, which must be exactly those that it trains."""
    own = {key: w.shape for key, w in model.state_dict().items() if "lora_" in key or not key.startswith(BACKBONE)}
    if wrong := own.items() ^ {key: weight.shape for key, weight in adapter.items()}.items():
        file = Path(location, SAFE_WEIGHTS_NAME)
        raise ValueError(f"{file} is damaged, or another model's: it does not match the config at {min(wrong)[0]}.")
    model.load_state_dict(adapter, strict=False)


def _attach(location: str, config: ASPConfig, shared: PreTrainedModel) -> ASPForStructuredPrediction:
    backbone = deepcopy(shared, memo={id(parameter): parameter for parameter in shared.parameters()})
    shorten_decoder(backbone, config.backbone_config.num_decoder_layers)
    origin = {name: getattr(config, name) for name in ("base_model", "base_revision", "lora_scale", "provenance")}
    model = ASPForStructuredPrediction.from_backbone(backbone, **config.settings, **origin)
    adapter = read_adapter(location)
    add_lora(backbone, rank_of(adapter), config.lora_scale or 1.0)
    load_into(model, adapter, location)
    model.take_verifier_adapter(location, config)
    model.knows_names, model.processor = config.named_labels, load_processor(location, config)
    return model.eval()
