"""Every setting of a training run: those of training itself, and the list that flags, recipes and the manual read."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, fields
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from ..modeling.model_settings import ModelSettings
from ..processing.processor_settings import ProcessorSettings


@dataclass
class Start:
    """What `prepare_model` takes beside the settings of a model and a processor."""

    lora: Annotated[bool, "Train a small adapter instead of the whole backbone"] = False
    lora_rank: Annotated[int | None, "The adapter's rank; alpha is twice that", "the earlier one's, else 16"] = None
    keep_labels: Annotated[bool, "Keep the earlier model's labels that the data lacks"] = False
    rename_labels: Annotated[Mapping[str, str] | None, "New names for the earlier model's labels"] = None
    decoder_layers: Annotated[int | None, "Keep only the decoder's first layers, for speed", "all"] = None
    dtype: Annotated[str, "That of the backbone's weights. With LoRA, `bfloat16` halves their memory"] = "float32"


@dataclass
class Updates:
    """What `ASPTrainer` takes beside the arguments of a `Trainer`."""

    head_learning_rate: Annotated[float, "That of the heads; `learning_rate` is the backbone's"] = 1e-3
    relative_learning_rate: Annotated[
        float | None, "With LoRA, each output matrix learns at this share of the size of the weight that it changes"
    ] = None
    windows_per_example: Annotated[
        int | None, "How many consecutive windows make an example", "4 if links cross windows, else 1"
    ] = None
    dropout: Annotated[float | None, "The rate in the backbone, except in attention", "the backbone's"] = None
    replay: Annotated[
        float, "Going on from `named_labels`, how many of its own answers a model learns again for each example"
    ] = 0.5


class Setting(NamedTuple):
    """One declared setting.

    Attributes:
        container: `list` or `dict` if it holds several values, else None.
        kind: The type of a value: `bool`, `int`, `float` or `str`.
        default: In words.
    """

    name: str
    container: type | None
    kind: type
    meaning: str
    default: str
    may_be_none: bool


def _declared(owner: type) -> Iterator[Setting]:
    for field in fields(owner):
        if get_origin(field.type) is Annotated:
            hint, meaning, *chosen = get_args(field.type)
            if may_be_none := isinstance(hint, UnionType):
                (hint,) = {*get_args(hint)} - {NoneType}
            *keys, kind = get_args(hint) or [hint]
            container = dict if keys else list if get_origin(hint) else None
            default = chosen[0] if chosen else _in_words(field.default)
            yield Setting(field.name, container, kind, meaning, default, may_be_none)


def _in_words(default: Any) -> str:
    if isinstance(default, bool):
        return "on" if default else "off"
    if default in (MISSING, None, ()):
        return "none"
    return " ".join(f"`{value}`" for value in (default if isinstance(default, tuple) else [default]))


GROUPS = {
    "Where to start": list(_declared(Start)),
    "The model": list(_declared(ModelSettings)),
    "How text is read": list(_declared(ProcessorSettings)),
    "Updates": list(_declared(Updates)),
}
SETTINGS = {setting.name: setting for group in GROUPS.values() for setting in group}


def settings_of(owner: type, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these settings that are fields of one of the declaring classes."""
    return {field.name: settings[field.name] for field in fields(owner) if field.name in settings.keys() & SETTINGS}
