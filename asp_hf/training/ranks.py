"""LoRA's matrices in training: at another rank, and with learning rates of their own."""

from collections.abc import Mapping

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from ..modeling.adapters import DOWN, UP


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
