"""Write a model whole, or an adapter as small as it can be."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.constants import REPOCARD_NAME
from safetensors.torch import save_file
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME

from ..checkpoints.publishing import upload
from ..loading import Name, load, locate
from ..modeling.adapters import SCALE, read_delta
from ..modeling.card import model_card
from ..modeling.configuration_asp import ASPConfig
from ..modeling.storage import open_repository
from ..processing.document import Document
from ..processing.processing_asp import ASPProcessor
from ..training.draft import fit_draft_head

_LEAST_ROUNDED = 2**14  # Smaller tensors, the output layers among them, would save little.


def export_whole(name: Name, folder: Path, title: str, draft_texts: Sequence[Document] | None = None) -> None:
    model, processor = load(name, device_map="auto" if draft_texts else None)
    if draft_texts is not None:
        fit_draft_head(model, processor, draft_texts)
    model.save_pretrained(folder)
    model_card(model.config, title).save(folder / REPOCARD_NAME)


def export_compact(name: Name, folder: Path, bits: int = 16) -> None:
    """The form of the bundled models: it needs this package for its code, and its base model for its tokenizer."""
    location = locate(name)
    config = ASPConfig.from_pretrained(location)
    if not config.base_model or Path(config.base_model).is_absolute():
        raise ValueError(f"{name} is not an adapter over a model on the Hub, so it has no compact form")
    delta: dict[str, torch.Tensor] = {}
    for key, tensor in read_delta(location).items():
        is_large = tensor.dim() == 2 and ("lora_" in key or tensor.numel() >= _LEAST_ROUNDED)
        delta |= _in_eight_bits(key, tensor.float()) if bits == 8 and is_large else {key: tensor.half()}
    save_file(delta, folder / SAFE_WEIGHTS_NAME, metadata={"format": "pt"})
    _write_settings(config.to_diff_dict(), folder / CONFIG_NAME)
    processor = ASPProcessor.from_pretrained(location).to_dict()
    _write_settings(processor | {"base_model": config.base_model}, folder / PROCESSOR_NAME)


def push(folder: Path, repository: str, private: bool) -> None:
    upload(folder, open_repository(repository, private or None))


def _in_eight_bits(key: str, matrix: torch.Tensor) -> dict[str, torch.Tensor]:
    """Each line along the longer side has a scale of its own, so the scales take next to no room."""
    longer = int(matrix.shape[1] >= matrix.shape[0])
    scale = matrix.abs().amax(longer, keepdim=True).clamp(min=torch.finfo(matrix.dtype).tiny) / 127
    return {key: (matrix / scale).round().to(torch.int8), key + SCALE: scale}


def _write_settings(settings: dict[str, Any], path: Path) -> None:
    without_code = {key: value for key, value in settings.items() if key not in ("auto_map", "custom_pipelines")}
    path.write_text(json.dumps(without_code, indent=2, sort_keys=True) + "\n", encoding="utf-8")
