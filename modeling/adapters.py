"""Read an adapter: a config that names its `base_model`, the heads, and LoRA's matrices.

The matrices are in PEFT's file. Format 1 and the 8-bit form keep them in one file with the heads.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError, safe_open
from torch import Tensor
from transformers.utils import ADAPTER_SAFE_WEIGHTS_NAME, SAFE_WEIGHTS_NAME, cached_file

BACKBONE, PEFT_PREFIX = "backbone.", "base_model.model."
PEFT_FOLDER = "peft"  # Where a repository on the Hub keeps PEFT's files.
DOWN, UP = ".lora_A.default.weight", ".lora_B.default.weight"
SCALE = ".scale"  # Beside a matrix of 8-bit integers, the value of a step in each of its rows.
_ACCESS_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "token")
_FOLDER_OPTIONS = ("revision", "subfolder")


def hub_options(options: Mapping[str, Any], *, same_folder: bool = True) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say how to fetch a file, of this repository or of another."""
    names = _ACCESS_OPTIONS + (_FOLDER_OPTIONS if same_folder else ())
    return {name: options[name] for name in names if options.get(name) is not None}


def find_file(name: str, file: str, **options: Any) -> str | None:
    """The local path of a model's file, or None if it has no such file. Any other failure to fetch it is raised."""
    try:
        return cached_file(name, file, **hub_options(options))
    except OSError as error:
        # The library gives a cause unless the file is absent. Without a connection, the cache may know that it is.
        path = PurePosixPath(options.get("subfolder") or "", file).as_posix()
        if error.__cause__ and not try_to_load_from_cache(
            name, path, options.get("cache_dir"), options.get("revision")
        ):
            raise
        return None


def keys_in(path: str | Path) -> set[str]:
    """The names of a file's tensors. A file that is cut short is refused."""
    try:
        with safe_open(path, "pt", backend="pread") as file:
            return set(file.keys())
    except SafetensorError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def read_tensors(path: str | Path, keys: Container[str] | None = None) -> Iterator[tuple[str, Tensor]]:
    """The tensors of a file, or those among `keys`, one at a time. Mapping the file would hold it beside any copy."""
    wanted = sorted(key for key in keys_in(path) if keys is None or key in keys)
    with safe_open(path, "pt", backend="pread") as file:
        yield from ((key, file.get_tensor(key)) for key in wanted)


def read_adapter(name: str, **options: Any) -> dict[str, Tensor]:
    """The heads and LoRA's matrices, under the names that they have in a model that is being trained."""
    path = needed_file(name, options, SAFE_WEIGHTS_NAME)
    weights = dict(read_tensors(path))
    if not any(key.endswith(DOWN) for key in weights):
        path = needed_file(name, options, ADAPTER_SAFE_WEIGHTS_NAME, f"{PEFT_FOLDER}/{ADAPTER_SAFE_WEIGHTS_NAME}")
        for key, matrix in read_tensors(path):
            weights[BACKBONE + key.removeprefix(PEFT_PREFIX).removesuffix("weight") + "default.weight"] = matrix
    needed = {layer + part for layer in adapted_layers(weights) for part in (DOWN, UP)}
    if missing := (needed | {key + SCALE for key in weights if weights[key].dtype == torch.int8}) - weights.keys():
        raise ValueError(f"{path} is damaged: it lacks {min(missing)}.")
    for key in [key for key in weights if key.endswith(SCALE)]:
        weights[key.removesuffix(SCALE)] = weights[key.removesuffix(SCALE)] * weights.pop(key)
    return weights


def adapted_layers(weights: Iterable[str]) -> set[str]:
    return {key.removesuffix(DOWN).removesuffix(UP) for key in weights if key.endswith((DOWN, UP))}


def rank_of(adapter: Mapping[str, Tensor]) -> int:
    return next(len(tensor) for key, tensor in adapter.items() if key.endswith(DOWN))


@torch.no_grad()
def merge(
    adapter: dict[str, Tensor], base: Iterable[tuple[str, Tensor]], scale: float, room: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """The weights of the whole model, with LoRA folded in so that it costs nothing at prediction time.

    The adapter's matrices are used up, and any that fit no layer of the base model stay in the result.

    Args:
        room: Where to put each weight of the base model. One without room is changed where it is.
    """
    weights = {}
    for key, weight in base:
        layer = BACKBONE + key.removesuffix(".weight")
        if layer + UP in adapter and weight.shape == (len(adapter[layer + UP]), adapter[layer + DOWN].shape[1]):
            up, down = adapter.pop(layer + UP).float(), adapter.pop(layer + DOWN).float()
            weight = weight.float().addmm_(up, down, alpha=scale)
        weights[BACKBONE + key] = room[key].copy_(weight) if key in room and room[key].shape == weight.shape else weight
    return weights | {key: tensor.float() for key, tensor in adapter.items()}


def needed_file(name: str, options: Mapping[str, Any], *places: str) -> str:
    for place in places:
        if path := find_file(name, place, **options):
            return path
    raise ValueError(f"{name} is damaged: it lacks {places[0]}.")
