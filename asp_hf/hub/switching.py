"""Several adapters, each with its own task and labels, over one loaded backbone."""

from copy import deepcopy
from typing import Any

import torch

from ..loading import Name, locate
from ..modeling.adapters import rank_of, read_delta, shorten_decoder
from ..modeling.configuration_asp import ASPConfig
from ..modeling.modeling_asp import ASPForStructuredPrediction
from ..processing.processing_asp import ASPProcessor
from ..training.lora import add_lora


def load_adapters(
    *names: Name, dtype: str | torch.dtype = "float32", device: str | torch.device = "cpu"
) -> list[ASPForStructuredPrediction]:
    """A model for each adapter. Those of one base model share its weights, so switching is just calling another."""
    configs = [ASPConfig.from_pretrained(locate(name)) for name in names]
    if whole := [name for name, config in zip(names, configs, strict=True) if not config.base_model]:
        raise ValueError(f"{whole[0]} is a whole model, not an adapter; use `load` for it.")
    bases = {config.base_model for config in configs}
    backbones = {base: ASPForStructuredPrediction._load_backbone(base, dtype).to(device) for base in bases}
    return [_attach(locate(name), c, backbones[c.base_model]) for name, c in zip(names, configs, strict=True)]


def _attach(location: str, config: Any, shared: Any) -> ASPForStructuredPrediction:
    backbone = deepcopy(shared, memo={id(parameter): parameter for parameter in shared.parameters()})
    shorten_decoder(backbone, config.backbone_config.num_decoder_layers)
    settings = {name: getattr(config, name) for name in ASPConfig.__annotations__ if name != "backbone_config"}
    model, delta = ASPForStructuredPrediction.from_backbone(backbone, **settings), read_delta(location)
    add_lora(model, config.base_model, rank_of(delta), config.lora_scale)
    if missing := set(model.load_state_dict(delta, strict=False).missing_keys) - set(model._keys_to_ignore_on_save):
        raise ValueError(f"The checkpoint {location} is damaged: it lacks {', '.join(sorted(missing))}.")
    model.knows_names = config.named_labels
    model.processor = ASPProcessor.from_pretrained(location)
    return model.eval()
