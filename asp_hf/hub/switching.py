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
    """A model for each adapter. They share the backbone's weights, so switching is just calling another of them."""
    configs = [ASPConfig.from_pretrained(locate(name)) for name in names]
    bases = {config.base_model for config in configs}
    if len(bases) != 1 or None in bases:
        raise ValueError(f"These must be adapters of one base model, but their bases are {sorted(map(str, bases))}.")
    backbone = ASPForStructuredPrediction._load_backbone(str(bases.pop()), dtype).to(device)
    return [_attach(locate(name), config, backbone) for name, config in zip(names, configs, strict=True)]


def _attach(location: str, config: Any, shared: Any) -> ASPForStructuredPrediction:
    backbone = deepcopy(shared, memo={id(parameter): parameter for parameter in shared.parameters()})
    shorten_decoder(backbone, config.backbone_config.num_decoder_layers)
    settings = {name: getattr(config, name) for name in ASPConfig.__annotations__ if name != "backbone_config"}
    model, delta = ASPForStructuredPrediction.from_backbone(backbone, **settings), read_delta(location)
    add_lora(model, config.base_model, rank_of(delta), config.lora_scale)
    if missing := set(model.load_state_dict(delta, strict=False).missing_keys) - set(model._keys_to_ignore_on_save):
        raise ValueError(f"The checkpoint {location} is damaged: it lacks {', '.join(sorted(missing))}.")
    model.processor = ASPProcessor.from_pretrained(location)
    return model.eval()
