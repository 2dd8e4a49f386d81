"""The authors' heads as ours. Theirs concatenate two states before a layer; ours add the layer's two halves."""

from collections.abc import Mapping

import torch
from torch import Tensor

from ..modeling.configuration_asp import ASPConfig
from ..modeling.heads import ASPHeads


def convert_heads(original: Mapping[str, Tensor], markers: Tensor, config: ASPConfig) -> dict[str, Tensor]:
    """All of our heads' tensors. Those for features that the authors lack are zero, and so have no effect."""
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in ASPHeads(config).state_dict().items()}
    weights = {name: torch.ones(shape) if "_norm" in name else torch.zeros(shape) for name, shape in shapes.items()}
    weights |= {"markers.weight": markers.float()} | _brackets(original)
    if config.has_links:
        weights |= _links(original, config)
        # Two keys are multiplied, so zeros would get no gradient. These are too small to move a score.
        weights["mentions.key.weight"].normal_(std=1e-6, generator=torch.Generator().manual_seed(0))
    return {f"heads.{name}": tensor.clone(memory_format=torch.contiguous_format) for name, tensor in weights.items()}


def _brackets(original: Mapping[str, Tensor]) -> dict[str, Tensor]:
    opening, closing = original["lr_scorer.0.weight"].chunk(2, dim=1)
    return {
        "brackets.open.0.weight": original["action_head.0.weight"],
        "brackets.open.0.bias": original["action_head.0.bias"],
        "brackets.open.2.weight": original["action_head.3.weight"],
        "brackets.open.2.bias": original["action_head.3.bias"],
        "brackets.opening.weight": opening,
        "brackets.closing.weight": closing,
        "brackets.closing.bias": original["lr_scorer.0.bias"],
        "brackets.types.weight": original["lr_scorer.3.weight"],
        "brackets.types.bias": original["lr_scorer.3.bias"],
    }


def _links(original: Mapping[str, Tensor], config: ASPConfig) -> dict[str, Tensor]:
    width, first = config.backbone_config.d_model, original["rr_scorer.0.weight"]
    no_opening = torch.zeros_like(first[:, :width])  # Their mention is its `]` alone.
    weights = {
        "mentions.earlier.weight": torch.cat([no_opening, first[:, :width]], dim=1),
        "mentions.later.weight": torch.cat([no_opening, first[:, width : 2 * width]], dim=1),
        "mentions.later.bias": original["rr_scorer.0.bias"],
    }
    for part in ("weight", "bias"):
        output = original[f"rr_scorer.3.{part}"]
        # Their first class of relation is "none", which we fix at 0.
        weights[f"links.output.{part}"] = output if config.task == "coref" else output[_classes(config)] - output[:1]
    if config.task == "coref":
        weights["links.step_distance.weight"] = original["emb_rr_distance.weight"] @ first[:, 2 * width :].T
    return weights


def _classes(config: ASPConfig) -> list[int]:
    """Their class for each of ours. A symmetric relation has one, and shifts those after it down."""
    classes = [0]
    for label in config.relation_labels:
        classes += [classes[-1] + 1, classes[-1] + (1 if label in config.symmetric_relations else 2)]
    return classes[1:]
