"""Training settings from YAML recipes, and from the Trainer's own flags."""

import re
from argparse import SUPPRESS
from pathlib import Path
from typing import Any

import yaml

from ..processing.document import DataError
from ..training.settings import SETTINGS, Setting

# Beside the declared settings that hold text, these stay as they are written: `output: 2024` names a folder.
_TEXT = {"model", "train", "dev", "test", "output", "extends", "run_name", "encoding", "text_column", "target"}


def read_recipe(path: str | Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The settings in a recipe, over those of the recipe beside it that it `extends`."""
    path = Path(path)
    if path.resolve() in extending:
        raise DataError(f"{path}: the recipe extends itself")
    try:
        content = path.read_bytes()
        recipe, as_written = yaml.safe_load(content), yaml.load(content, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise DataError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(recipe, dict):
        raise DataError(f"{path}: a recipe is a mapping of settings, such as `task: ner`")
    settings = {}
    for key, value in recipe.items():
        name = str(key).replace("-", "_")
        try:
            settings[name] = _converted(name, value, as_written.get(key, str(value)))
        except (TypeError, ValueError, AttributeError):
            raise DataError(f"{path}: `{key}` cannot be {value!r}; see asp-hf train --help") from None
    base = settings.pop("extends", None)
    return (read_recipe(path.parent / base, (*extending, path.resolve())) if base else {}) | settings


def _converted(name: str, value: Any, written: Any) -> Any:
    if value is None:
        return None
    if name in SETTINGS:
        return _as_declared(SETTINGS[name], value, written)
    if name in _TEXT:
        return written
    # YAML 1.1 reads `5e-5` as text, and users quote figures.
    if isinstance(value, str) and re.fullmatch(r"\d+(\.\d*)?([eE][-+]?\d+)?", value):
        return int(value) if value.isdigit() else float(value)
    return value


def _as_declared(setting: Setting, value: Any, written: Any) -> Any:
    if setting.container is dict:
        return {key: setting.kind(item) for key, item in written.items()}
    if setting.container is list:
        return list(map(setting.kind, [written] if isinstance(written, str) else written))
    if not isinstance(written, str) or (setting.kind is bool and value not in (True, False)):
        raise TypeError
    return setting.kind(value if setting.kind is bool else written)


def read_trainer_flags(flags: list[str]) -> dict[str, Any]:
    """Only the flags that were given, so that the others keep the recipe's values."""
    if not flags:
        return {}
    from transformers import HfArgumentParser, TrainingArguments

    parser = HfArgumentParser(TrainingArguments, prog="asp-hf", usage=SUPPRESS)
    for action in parser._actions:
        action.default = SUPPRESS
    return vars(parser.parse_args(flags))
