"""Dropout that costs next to nothing on a CPU, where drawing the masks took a ninth of a training step."""

from functools import lru_cache

import torch
from torch import Tensor, nn

_OFFSETS = 2**20


class PooledDropout(nn.Dropout):
    """Cuts each mask from a fixed pool at a random offset, because a CPU draws random numbers so slowly."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.p or not states.is_cpu:
            return super().forward(states)
        pool = _pool(states.numel().bit_length(), self.p, states.dtype)
        return states * pool.narrow(0, int(torch.randint(_OFFSETS, ())), states.numel()).view_as(states)


@lru_cache(8)
def _pool(bits: int, probability: float, dtype: torch.dtype) -> Tensor:
    draws = torch.rand(2**bits + _OFFSETS, generator=torch.Generator().manual_seed(bits))
    return (draws >= probability).to(dtype) / (1 - probability)


def set_dropout(backbone: nn.Module, dropout: float | None = None) -> None:
    """Set the rate, or keep the backbone's own. Attention weights get none: it rules out the fused kernel."""
    for module in list(backbone.modules()):
        if isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0  # type: ignore[assignment]
        for name, child in module.named_children():
            if isinstance(child, nn.Dropout):
                setattr(module, name, PooledDropout(child.p if dropout is None else dropout).train(child.training))
