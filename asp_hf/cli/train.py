"""Train a model on labelled files."""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from ..processing.document import DataError
from .labels import NAMES_OPTION, as_mapping
from .options import add_format_options, check_outputs
from .recipes import read_recipe, read_trainer_flags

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
    switch: dict[str, Any] = {"action": BooleanOptionalAction}

    add = parser.add_argument_group("what to train").add_argument
    add("--task", choices=("ner", "ere", "coref"), help="by default, the richest that the data holds")
    add("--model", help="a T5-family backbone (google/flan-t5-small by default), or an ASP model to go on from")
    add("--train", nargs="+", metavar="FILE")
    add("--dev", metavar="FILE", help="the best checkpoint on this is kept")
    add("--output", metavar="DIR")
    add("--lora", **switch, help="train a small adapter instead of the whole backbone")
    add("--lora-rank", type=int, metavar="N")
    add("--decoder-layers", type=int, metavar="N", help="keep only the first layers of the decoder, for speed")
    add("--dtype", choices=("float32", "bfloat16"), help="of the backbone's weights")

    add = parser.add_argument_group("labels").add_argument
    add("--named-labels", **switch, help="read the labels by name, as open does, so that a call can name others")
    add("--names", **NAMES_OPTION)
    add("--replay", type=float, metavar="SHARE", help="going on from such a model, general examples for each of yours")
    add("--keep-labels", **switch, help="keep the model's labels that the data lacks")
    add("--rename-labels", type=_pairs(str), metavar="OLD=NEW,...")
    add("--symmetric-relations", nargs="+", metavar="LABEL")
    add("--singletons", **switch, help="learn and report clusters of one mention")
    add("--loss-weights", type=_pairs(float), metavar="OUTPUT=WEIGHT,...", help="0 removes the output")

    add = parser.add_argument_group("what the model reads").add_argument
    add("--window", type=int, metavar="PIECES")
    add("--pack-sentences", **switch, help="put several sentences in a window")
    add("--context", type=int, metavar="PIECES", help="read this much on each side of a window")
    add("--speakers", **switch, help="announce each change of speaker")

    add = parser.add_argument_group("heads and updates").add_argument
    add("--head-size", type=int, metavar="N")
    add("--pointer-features", **switch)
    add("--head-learning-rate", type=float, metavar="RATE")
    add("--relative-learning-rate", type=float, metavar="RATE")
    add("--windows-per-example", type=int, metavar="N")
    add("--dropout", type=float, metavar="RATE")


def read_settings(arguments: Namespace, required: tuple[str, ...] = ("train", "output")) -> dict[str, Any]:
    """The recipe's settings, overridden by the flags."""
    flags = {name: value for name, value in vars(arguments).items() if value is not None and name != "run"}
    trainer_flags = flags.pop("trainer_flags")
    if "names" in flags:
        flags["names"] = as_mapping(flags["names"], "--names")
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


def _pairs(convert: Callable[[str], Any]) -> Callable[[str], dict[str, Any]]:
    def parse(text: str) -> dict[str, Any]:
        try:
            return {name: convert(value) for name, value in (pair.split("=") for pair in text.split(","))}
        except ValueError:
            raise ArgumentTypeError(f"{text!r} is not a list of NAME=VALUE pairs, separated by commas") from None

    return parse
