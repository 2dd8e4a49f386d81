"""LoRA on the backbone, by PEFT. The heads are trained in full, and saved with it as one small file."""

from collections.abc import Mapping
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from ..modeling.adapters import DOWN, UP
from ..modeling.modeling_asp import ASPForStructuredPrediction

RANK, SCALE = 16, 2.0


def add_lora(model: ASPForStructuredPrediction, base_model: str, rank: int, scale: float) -> None:
    """Freeze the backbone, which came from `base_model`, and give each of its linear layers a low-rank change."""
    linear = [name for name, module in model.backbone.named_modules() if isinstance(module, nn.Linear)]
    targets = sorted({name.rpartition(".")[2] for name in linear})
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank * scale, target_modules=targets), model.backbone)
    for name, parameter in model.backbone.named_parameters():
        if "lora_" in name:
            parameter.data = parameter.data.float()  # Small updates vanish in a half-precision backbone's type.
    model.config.base_model = str(Path(base_model).resolve()) if Path(base_model).is_dir() else base_model
    model.config.lora_scale = scale
    model._keys_to_ignore_on_save = {key for key in model.backbone.state_dict(prefix="backbone.") if "lora_" not in key}


def change_rank(delta: Mapping[str, Tensor], rank: int) -> dict[str, Tensor]:
    """An adapter's weights at another rank: the same change if the rank is higher, and otherwise the nearest one."""
    changed = dict(delta)
    for layer in [key.removesuffix(DOWN) for key in delta if key.endswith(DOWN) and len(delta[key]) != rank]:
        up, down = delta[layer + UP].float(), delta[layer + DOWN].float()
        if rank < len(down):
            basis, factor = torch.linalg.qr(up)
            left, sizes, right = torch.linalg.svd(factor @ down, full_matrices=False)
            length = down.norm(dim=1).mean()  # Rows of their usual length keep the learning rate's meaning.
            up, down = basis @ left[:, :rank] * sizes[:rank] / length, right[:rank] * length
        fresh = nn.init.kaiming_uniform_(torch.empty(rank, down.shape[1]), a=5**0.5)  # As PEFT starts them.
        changed[layer + DOWN] = torch.cat([down, fresh[len(down) :]])
        changed[layer + UP] = nn.functional.pad(up, (0, rank - len(down)))
    return changed


def relative_rates(model: nn.Module, share: float) -> dict[Tensor, float]:
    """A learning rate for each `lora_B`: a share of the root mean square of the weight that it changes."""
    layers = [module for module in model.modules() if isinstance(module, LoraLayer)]
    if not layers:
        raise ValueError("`relative_learning_rate` is for adapters; set `lora` too.")
    sizes = (layer.weight.float().square().mean().sqrt().item() for layer in layers)
    return {b: share * size for layer, size in zip(layers, sizes, strict=True) for b in layer.lora_B.parameters()}
