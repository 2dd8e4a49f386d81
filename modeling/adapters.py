"""An adapter is a config that names its `base_model`, and a file with the heads and LoRA's matrices."""

from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

DOWN, UP = ".lora_A.default.weight", ".lora_B.default.weight"
SCALE = ".scale"  # Beside a matrix of 8-bit integers, the value of a step in each of its rows.
_ACCESS_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "token")
_FOLDER_OPTIONS = ("revision", "subfolder")


def hub_options(options: dict[str, Any], *, same_folder: bool = True) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say how to fetch a file, of this repository or of another."""
    names = _ACCESS_OPTIONS + (_FOLDER_OPTIONS if same_folder else ())
    return {name: options[name] for name in names if options.get(name) is not None}


def read_delta(name: str, **options: Any) -> dict[str, Tensor]:
    delta = load_file(str(cached_file(name, SAFE_WEIGHTS_NAME, **hub_options(options))))
    for key in [key for key, tensor in delta.items() if tensor.dtype == torch.int8]:
        if key + SCALE not in delta:
            raise ValueError(f"The checkpoint {name} is damaged: it lacks {key + SCALE}.")
        delta[key] = delta[key] * delta.pop(key + SCALE)
    return delta


def rank_of(delta: dict[str, Tensor]) -> int:
    return next(len(tensor) for key, tensor in delta.items() if key.endswith(DOWN))


@torch.no_grad()
def merged_weights(name: str, backbone: nn.Module, scale: float, **options: Any) -> dict[str, Tensor]:
    """The weights of the whole model, with LoRA folded in so that it costs nothing at prediction time."""
    delta = read_delta(name, **options)
    weights = backbone.state_dict(prefix="backbone.")
    for layer in {key.removesuffix(DOWN).removesuffix(UP) for key in delta if key.endswith((DOWN, UP))}:
        if missing := {layer + DOWN, layer + UP} - delta.keys():
            raise ValueError(f"The checkpoint {name} is damaged: it lacks {missing.pop()}.")
        up, down = delta.pop(layer + UP).float(), delta.pop(layer + DOWN).float()
        weights[f"{layer}.weight"].addmm_(up, down, alpha=scale)
    return weights | {key: tensor.float() for key, tensor in delta.items()}


def shorten_decoder(backbone: Any, layers: int) -> None:
    """Keep only the decoder's first layers."""
    if not 1 <= layers <= len(backbone.decoder.block):
        raise ValueError(f"The decoder has {len(backbone.decoder.block)} layers, so {layers} cannot be kept.")
    del backbone.decoder.block[layers:]
    backbone.config.num_decoder_layers = backbone.decoder.config.num_layers = layers
