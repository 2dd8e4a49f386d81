"""Train a model on labelled files."""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import Any

from ..processing.document import DataError
from .options import add_format_options, check_outputs
from .recipes import read_recipe, read_trainer_flags
from .settings import add_setting_options

_EPILOG = (
    "Any flag of the Hugging Face Trainer may follow, such as --num-train-epochs 5 or --bf16. "
    "A recipe holds the same settings as YAML; flags override it."
)


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser)
    parser.add_argument("--resume", action="store_true", help="go on from the last whole checkpoint in the output")


def add_training_options(parser: ArgumentParser) -> None:
    parser.epilog, parser.allow_abbrev = _EPILOG, False
    parser.set_defaults(trainer_flags=[])
    # As an argument of the parser, the recipe would swallow the value of the first flag that is the Trainer's.
    parser.usage = "%(prog)s [RECIPE.yaml] [options]"
    add_format_options(parser)
    parser.argument_default = SUPPRESS
    add = parser.add_argument_group("what to train").add_argument
    add("--model", help="a T5-family backbone (google/flan-t5-small by default), or an ASP model to go on from")
    add("--train", nargs="+", metavar="FILE")
    add("--dev", metavar="FILE", help="the best checkpoint on this is kept")
    add("--output", metavar="DIR")
    add_setting_options(parser)


def read_settings(arguments: Namespace, required: tuple[str, ...] = ("train", "output")) -> dict[str, Any]:
    """The recipe's settings, overridden by the flags."""
    flags = {name: value for name, value in vars(arguments).items() if value is not None and name != "run"}
    trainer_flags = flags.pop("trainer_flags")
    recipe = trainer_flags.pop(0) if trainer_flags and not trainer_flags[0].startswith("-") else None
    settings = {"model": "google/flan-t5-small"} | (read_recipe(recipe) if recipe else {}) | flags
    if missing := [f"--{name}" for name in required if name not in settings]:
        raise DataError(f"give {' and '.join(missing)}, as a flag or in the recipe")
    _check_output(settings)
    return settings | read_trainer_flags(trainer_flags)


def run(arguments: Namespace) -> None:
    settings = read_settings(arguments)
    from accelerate import PartialState

    from ..training.run import train

    with redirect_stdout(sys.stderr):  # The Trainer prints its progress.
        scores = train(**settings)
    if PartialState().is_main_process:
        print(json.dumps(scores, indent=2))


def _check_output(settings: dict[str, Any]) -> None:
    """A recipe may give one source or a list of them."""
    given = (settings.get(name) for name in ("train", "dev", "test"))
    sources = [source for each in given for source in (each if isinstance(each, list) else [each])]
    if "output" in settings:
        check_outputs({"--output": str(settings["output"])}, sources, folders=True)
