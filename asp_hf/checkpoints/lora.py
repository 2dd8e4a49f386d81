"""LoRA on the backbone, and its files, both by PEFT. The heads are trained in full, and have a file of their own."""

import json
from collections.abc import Mapping
from pathlib import Path

from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME

from ..modeling.adapters import BACKBONE, DOWN, PEFT_PREFIX, UP, adapted_layers, rank_of
from ..modeling.configuration_asp import ASPConfig


def add_lora(backbone: nn.Module, rank: int, scale: float) -> None:
    """Freeze the backbone, and give each of its linear layers a low-rank change."""
    linear = [name for name, module in backbone.named_modules() if isinstance(module, nn.Linear)]
    targets = sorted({name.rpartition(".")[2] for name in linear})
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank * scale, target_modules=targets), backbone)
    for name, parameter in backbone.named_parameters():
        if "lora_" in name:
            parameter.data = parameter.data.float()  # Small updates vanish in a half-precision backbone's type.


def save_peft_files(weights: Mapping[str, Tensor], config: ASPConfig, folder: Path) -> None:
    """Write LoRA's matrices among these weights so that `PeftModel.from_pretrained(backbone, folder)` reads them."""
    matrices = {
        PEFT_PREFIX + key.removeprefix(BACKBONE).removesuffix("default.weight") + "weight": matrix.contiguous()
        for key, matrix in weights.items()
        if key.endswith((DOWN, UP))
    }
    save_file(matrices, folder / ADAPTER_SAFE_WEIGHTS_NAME, metadata={"format": "pt"})
    rank = rank_of(weights)
    settings = LoraConfig(
        r=rank,
        lora_alpha=rank * (config.lora_scale or 1.0),
        base_model_name_or_path=config.base_model,
        revision=config.base_revision,
        inference_mode=True,
    ).to_dict()
    # Named in full, since the backbone may have layers that the adapter dropped; and sorted, as PEFT's set is not.
    settings["target_modules"] = sorted(layer.removeprefix(BACKBONE) for layer in adapted_layers(weights))
    (folder / ADAPTER_CONFIG_NAME).write_text(json.dumps(settings, indent=2, sort_keys=True) + "\n", encoding="utf-8")
