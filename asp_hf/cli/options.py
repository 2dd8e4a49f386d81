"""Arguments that several commands share, and the check of what they may write."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..formats import READ_FORMATS
from ..formats.atomic import check_writable
from ..formats.doubts import Purpose
from ..formats.files import files_read_from
from ..formats.text_file import STANDARD_INPUT, Options

_MODEL_FILE = re.compile(r".*\.(?:safetensors|bin|model|py)|.*(?:config|tokenizer|index)\.json")


def add_format_options(parser: ArgumentParser) -> None:
    """Add the flags that `reading_options` collects."""
    group = parser.add_argument_group("input format")
    formats = ", ".join(READ_FORMATS)
    group.add_argument(
        "--format", choices=READ_FORMATS, metavar="NAME", help=f"by default, recognised from the content: {formats}"
    )
    group.add_argument(
        "--columns",
        metavar="NAMES",
        help="the columns of a tagged file, as in word,_,_,ner or word,pos,chunk; _ skips one",
    )
    group.add_argument("--text-column", metavar="NAME", help="the column of a table that holds the texts")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")


def reading_options(arguments: Namespace, purpose: Purpose | None = None) -> dict[str, Any]:
    """The keywords of `read_documents`. A command that takes `--text` reads its files for their texts."""
    options = {name: getattr(arguments, name, None) for name in vars(Options())}
    return options | {"purpose": "texts" if "text" in arguments else purpose}


def check_outputs(
    outputs: Mapping[str, str | None],
    inputs: Iterable[Any],
    *,
    models: Iterable[Any] = (),
    folders: bool = False,
) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input or another output.

    Args:
        outputs: The path that each flag names, or None, as in `{"--output": "a.jsonl", "--html": None}`.
        inputs: The sources that the command reads. None and the ids of datasets are ignored.
        models: The models that it loads.
        folders: Whether the outputs are folders. Such a folder may hold inputs, but not be one or lie in one.
    """
    sources = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    targets: dict[str, Path] = {}
    for flag, path in ((flag, Path(name)) for flag, name in outputs.items() if name):
        check_writable(path, is_folder=folders)
        if path.exists() and not (path.is_file() or path.is_dir()):
            continue  # A device, such as /dev/null, replaces nothing.
        for other, target in targets.items():
            if _is_within(path, target) or _is_within(target, path):
                raise ValueError(f"{other} and {flag} would both write to {path}; give each a path of its own")
        targets[flag] = path
        if folders:
            clashes = (source for source in sources if source.is_dir() and _is_within(path, source))
            cause = "be read as part of"
        else:
            clashes = (source for source in sources if path.exists() and _reads(source, path))
            cause = "replace data that is read from"
        if source := next(clashes, None):
            name = "standard input" if source == STANDARD_INPUT else source
            raise ValueError(f"{flag} {path} would {cause} {name}; write it somewhere else")
        if any(path.exists() and path.samefile(part) for part in _parts_of(models)):
            raise ValueError(f"{flag} {path} would replace a part of the model; write it somewhere else")


def _is_within(path: Path, other: Path) -> bool:
    return path.resolve().is_relative_to(other.resolve())


def _reads(source: Path, path: Path) -> bool:
    if source == STANDARD_INPUT:
        with suppress(OSError, ValueError):  # Standard input may be closed, or no real file.
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        return False
    return source.exists() and any(map(path.samefile, files_read_from(source, Options())))


def _parts_of(models: Iterable[Any]) -> Iterator[Path]:
    for folder in (Path(model) for model in models if model and Path(model).is_dir()):
        yield from (part for part in folder.iterdir() if part.exists() and _MODEL_FILE.fullmatch(part.name))
