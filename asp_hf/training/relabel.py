"""Carry trained heads over to a model with other labels."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ..checkpoints.model import ASPForStructuredPrediction
from ..modeling.configuration_asp import ASPConfig

# The tensors that are indexed by label: the config's list, the dimension, and the entries that each label has in it.
_BY_LABEL = {
    "heads.brackets.types.weight": ("entity_labels", 0, 1),
    "heads.brackets.types.bias": ("entity_labels", 0, 1),
    "heads.links.output.weight": ("relation_labels", 0, 2),
    "heads.links.output.bias": ("relation_labels", 0, 2),
    "heads.annotations.weight": ("annotation_labels", 1, 2),
}


@torch.no_grad()
def inherit(model: ASPForStructuredPrediction, weights: Mapping[str, Tensor], earlier: ASPConfig) -> None:
    """Copy an earlier model's `weights`. Labels that stay keep theirs, wherever they now stand in the list."""
    same_links = earlier.task == model.config.task
    for name, tensor in model.state_dict().items():
        if name not in weights or (name.startswith("heads.links.") and not same_links):
            continue
        if name == "heads.mentions.key.weight" and weights[name].abs().max() < 1e-4:
            # An import has no keys to speak of. Two are multiplied, so they would learn next to nothing.
            tensor.mul_(0.01)
            continue
        stored = _resized(weights[name], earlier.head_size, tensor, model.config.head_size)
        if name in _BY_LABEL:
            labels, dimension, entries = _BY_LABEL[name]
            new, old = (t.movedim(dimension, 0) for t in (tensor, stored.to(tensor)))
            if labels == "entity_labels":
                # These rows also decide where spans end, so a new type starts from the average known one.
                new.mul_(0.1).add_(old.mean(0))
            _copy_rows(new, getattr(model.config, labels), old, getattr(earlier, labels), entries)
        elif tensor.shape == stored.shape:
            tensor.copy_(stored)
        else:
            raise ValueError(f"The new settings change the shape of {name}; start from the plain backbone instead.")


def _resized(stored: Tensor, old_size: int, fresh: Tensor, size: int) -> Tensor:
    """Narrower heads keep their first hidden units. Wider ones get new units, which nothing reads at first."""
    sizes = (old_size, size)
    if old_size != size and (len(stored), len(fresh)) == sizes and stored.shape[1:] == fresh.shape[1:]:
        return torch.cat([stored[:size].to(fresh), fresh[old_size:]])
    if stored.dim() == 2 and (stored.shape[1], fresh.shape[1]) == sizes:
        return torch.nn.functional.pad(stored, (0, size - old_size))
    return stored


def _copy_rows(new: Tensor, new_labels: Sequence[str], old: Tensor, old_labels: Sequence[str], entries: int) -> None:
    if not new_labels and not old_labels:
        new.copy_(old)
    for index, label in enumerate(new_labels):
        if label in old_labels:
            new.split(entries)[index].copy_(old.split(entries)[old_labels.index(label)])
