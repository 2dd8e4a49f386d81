"""Write a model whole, or an adapter as small as it can be."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME

from ..modeling.adapters import BACKBONE, SCALE, read_adapter
from ..modeling.configuration_asp import ASPConfig
from ..modeling.loading import load_processor
from ..modeling.verifier import read_verifier_adapter, save_verifier_adapter
from .card import Card, model_card
from .card_edits import read_edits, renewed_card
from .catalogue import Name, locate
from .endpoint import write_endpoint_files
from .lora import save_peft_files
from .model import ASPForStructuredPrediction
from .publishing import copy_licences

_LEAST_ROUNDED = 2**14  # Smaller tensors, the output layers among them, would save little.
_SOURCE_HEADING = "## From the card of the model that this was exported from"


def export_whole(model: ASPForStructuredPrediction, folder: Path, title: str) -> None:
    model.save_pretrained(folder)
    write_endpoint_files(folder)
    _carry_terms(model.config, model.name_or_path, folder, title)


def export_compact(name: Name, folder: Path, title: str, bits: int = 16) -> None:
    """The form of the bundled models: it needs this package for its code, and its base model for its tokenizer."""
    location = locate(name)
    config = ASPConfig.from_pretrained(location)
    if not config.base_model or Path(config.base_model).is_absolute():
        raise ValueError(f"{name} is not an adapter over a model on the Hub, so it has no compact form")
    weights: dict[str, torch.Tensor] = {}
    for key, tensor in read_adapter(location).items():
        is_large = tensor.dim() == 2 and ("lora_" in key or tensor.numel() >= _LEAST_ROUNDED)
        weights |= _in_eight_bits(key, tensor.float()) if bits == 8 and is_large else {key: tensor.half()}
    if bits != 8:  # PEFT has no form for integers with scales.
        save_peft_files(weights, config, folder)
        weights = {key: tensor for key, tensor in weights.items() if not key.startswith(BACKBONE)}
    save_file(weights, folder / SAFE_WEIGHTS_NAME, metadata={"format": "pt"})
    save_verifier_adapter(read_verifier_adapter(location, config), folder)
    _write_settings(config.to_diff_dict(), folder / CONFIG_NAME)
    base = {"base_model": config.base_model, "base_revision": config.base_revision}
    _write_settings(load_processor(location, config).to_dict() | base, folder / PROCESSOR_NAME)
    _carry_terms(config, location, folder, title, with_code=False)


def _carry_terms(config: ASPConfig, source: str, folder: Path, title: str, with_code: bool = True) -> None:
    """What a user wrote about a model, such as its licence, still holds for an export of it."""
    edits = read_edits(source)
    text = model_card(config, title, with_code).text
    if edits.own_text:
        text += f"\n{_SOURCE_HEADING}\n\n{edits.own_text.removeprefix(_SOURCE_HEADING).strip()}\n"
    Card(renewed_card(config, title, brought=edits).metadata, text).save(folder)
    copy_licences(source, folder)


def _in_eight_bits(key: str, matrix: torch.Tensor) -> dict[str, torch.Tensor]:
    """Each line along the longer side has a scale of its own, so the scales take next to no room."""
    longer = int(matrix.shape[1] >= matrix.shape[0])
    scale = matrix.abs().amax(longer, keepdim=True).clamp(min=torch.finfo(matrix.dtype).tiny) / 127
    return {key: (matrix / scale).round().to(torch.int8), key + SCALE: scale}


def _write_settings(settings: dict[str, Any], path: Path) -> None:
    without_code = {key: value for key, value in settings.items() if key not in ("auto_map", "custom_pipelines")}
    path.write_text(json.dumps(without_code, indent=2, sort_keys=True) + "\n", encoding="utf-8")
