"""Labels that are named at call time. The encoder reads their names before the text.

A fixed label owns a row of an output layer: `size` weights and a bias. A named label gets its row from its name, so
nothing else in the model knows the difference.
"""

import torch
from torch import Tensor, nn

from .configuration_asp import ASPConfig
from .history import FORBIDDEN


class NameHead(nn.Module):
    """Turns each name into the rows of its classes: one for a type of entity, and one for each way of a relation."""

    def __init__(self, config: ASPConfig, classes: int) -> None:
        super().__init__()
        width, self.size = config.backbone_config.d_model, config.head_size
        self.hidden = nn.Linear(width, 2 * self.size)
        self.output = nn.Linear(2 * self.size, classes * (self.size + 1))

    def forward(self, pointers: Tensor, names: Tensor) -> Tensor:
        """(windows, names * classes, size + 1). Windows with fewer names are padded with forbidden rows.

        Args:
            names: (windows, pieces): the number, from 1, of the name that each piece spells; 0 for any other piece.
        """
        numbers = torch.arange(1, max(1, int(names.max())) + 1, device=names.device)
        spells = (names[:, None] == numbers[:, None]).to(pointers.dtype)  # (windows, names, pieces)
        lengths = spells.sum(-1, keepdim=True)
        means = spells @ pointers / lengths.clamp(min=1)
        rows = self.output(nn.functional.gelu(self.hidden(means))).float().unflatten(-1, (-1, self.size + 1))
        # As in attention, the scale keeps the scores from growing with the size.
        weights, bias = rows[..., :-1] * 4 * self.size**-0.5, rows[..., -1:].where(lengths[..., None] > 0, FORBIDDEN)
        return torch.cat([weights, bias], dim=-1).flatten(1, 2)

    @property
    def bias(self) -> Tensor:
        """(classes,): the part of a row's bias that all names share."""
        return self.output.bias[self.size :: self.size + 1]


def score_by_name(hidden: Tensor, rows: Tensor) -> Tensor:
    """An output layer whose rows differ for each of `n`: (n, *m, size), (n, classes, size + 1) -> (n, *m, classes)."""
    weights, bias = rows[..., :-1].to(hidden.dtype), rows[:, None, :, -1]
    scores = (hidden.flatten(1, -2) @ weights.mT).float() + bias
    return scores.where(bias > FORBIDDEN, FORBIDDEN).unflatten(1, hidden.shape[1:-1])
