"""Training settings from YAML recipes, and from the Trainer's own flags."""

import re
from argparse import SUPPRESS
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from ..processing.document import DataError
from ..training.settings import SETTINGS, Setting

# Beside the declared settings that hold text, these stay as they are written: `output: 2024` names a folder.
_TEXT = {"model", "train", "dev", "test", "output", "extends", "run_name", "encoding", "text_column", "target"}
_MAY_BE_LISTS = {"train", "dev", "test", "target"}
_MOST_VALUES = 100_000


def read_recipe(path: str | Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The settings in a recipe, over those of the recipe beside it that it `extends`."""
    path = Path(path)
    if path.resolve() in extending:
        raise DataError(f"{path}: the recipe extends itself")
    try:
        content = path.read_bytes()
        if _count_values(yaml.compose(content, yaml.SafeLoader), {}) > _MOST_VALUES:
            raise DataError(f"{path}: with its aliases written out, a recipe may hold {_MOST_VALUES:,} values")
        recipe, as_written = yaml.safe_load(content), yaml.load(content, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise DataError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise DataError(f"{path}: the recipe is nested too deeply") from None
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
    settings = (read_recipe(path.parent / base, (*extending, path.resolve())) if base else {}) | settings
    # A key without a value is as if absent, unless that is one of its values.
    return {k: v for k, v in settings.items() if v is not None or (k in SETTINGS and SETTINGS[k].may_be_none)}


def _count_values(node: yaml.Node | None, counted: dict[int, int]) -> int:
    """An alias counts as all that it stands for, but is walked only once."""
    if not isinstance(node, yaml.CollectionNode):
        return 1
    if id(node) not in counted:
        children = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        counted[id(node)] = 1 + sum(_count_values(child, counted) for child in children)
    return counted[id(node)]


def _converted(name: str, value: Any, written: Any) -> Any:
    if value is None:
        return None
    if name in SETTINGS:
        return _as_declared(SETTINGS[name], value, written)
    if name in _TEXT:
        parts = written if isinstance(written, list) and name in _MAY_BE_LISTS else [written]
        if not all(isinstance(part, str) for part in parts):
            raise TypeError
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
