"""LoRA on the backbone, by PEFT. The heads are trained in full, and saved with it as one small file."""

from pathlib import Path

from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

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


def relative_rates(model: nn.Module, share: float) -> dict[Tensor, float]:
    """A learning rate for each `lora_B`: a share of the root mean square of the weight that it changes."""
    layers = [module for module in model.modules() if isinstance(module, LoraLayer)]
    if not layers:
        raise ValueError("`relative_learning_rate` is for adapters; set `lora` too.")
    sizes = (layer.weight.float().square().mean().sqrt().item() for layer in layers)
    return {b: share * size for layer, size in zip(layers, sizes, strict=True) for b in layer.lora_B.parameters()}
