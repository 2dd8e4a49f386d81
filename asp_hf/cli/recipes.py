"""Training settings from YAML recipes, and from the Trainer's own flags."""

import re
from argparse import SUPPRESS
from pathlib import Path
from typing import Any

import yaml

from ..processing.document import DataError

# These stay text. Any other text that spells a number is one: YAML 1.1 reads `5e-5` as text, and users quote figures.
_NAMES = {"model", "train", "dev", "test", "output", "extends", "run_name", "encoding", "text_column"}


def read_recipe(path: str | Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The settings in a recipe, over those of the recipe beside it that it `extends`."""
    path = Path(path)
    if path.resolve() in extending:
        raise DataError(f"{path}: the recipe extends itself")
    try:
        with path.open("rb") as file:
            recipe = yaml.safe_load(file)
    except yaml.YAMLError as error:
        raise DataError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(recipe, dict):
        raise DataError(f"{path}: a recipe is a mapping of settings, such as `task: ner`")
    settings = {str(name).replace("-", "_"): value for name, value in recipe.items()}
    for name, value in settings.items():
        if isinstance(value, str) and name not in _NAMES and re.fullmatch(r"\d+(\.\d*)?([eE][-+]?\d+)?", value):
            settings[name] = int(value) if value.isdigit() else float(value)
    base = settings.pop("extends", None)
    return (read_recipe(path.parent / base, (*extending, path.resolve())) if base else {}) | settings


def read_trainer_flags(flags: list[str]) -> dict[str, Any]:
    """Only the flags that were given, so that the others keep the recipe's values."""
    if not flags:
        return {}
    from transformers import HfArgumentParser, TrainingArguments

    parser = HfArgumentParser(TrainingArguments, prog="asp-hf", usage=SUPPRESS)
    for action in parser._actions:
        action.default = SUPPRESS
    return vars(parser.parse_args(flags))
