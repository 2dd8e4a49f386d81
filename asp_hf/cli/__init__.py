"""The `asp-hf` command. Each subcommand is a module with `add_arguments` and `run`.

These modules import torch and its friends inside `run`, so that help and bad arguments are answered at once.
"""

import argparse
import os
import sys
from importlib import import_module

COMMANDS = {
    "predict": "predict",
    "graph": "graph",
    "serve": "serve",
    "train": "train",
    "evaluate": "evaluate",
    "score": "score",
    "convert": "convert",
    "export": "export",
    "import": "import_",
    "compare": "compare",
    "models": "models",
}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="asp-hf", description="Find entities, relations and coreference in text.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module_name in COMMANDS.items():
        module = import_module(f".{module_name}", __name__)
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    arguments, others = parser.parse_known_args(argv)
    if "trainer_flags" in arguments:
        arguments.trainer_flags = others
    elif "files" in arguments and not any(other.startswith("--") for other in others):
        arguments.files += others  # Those that come after a flag.
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        arguments.run(arguments)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        print("asp-hf: interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError, FloatingPointError) as error:
        print(f"asp-hf: error: {error}", file=sys.stderr)
        return 1
    return 0
