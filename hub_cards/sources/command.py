"""The command line of a `prepare.py`."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path

from asp_hf import DataError, Document
from asp_hf.formats import write_documents

from .repositories import Cache

Files = Iterable[tuple[str, Iterable[Document]]]
"""The name of each file to write, without its ending, and its documents."""


def command_line(description: str | None, *, fetches: bool = True) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of corpora")
    parser.add_argument("output", type=Path, metavar="OUTPUT", help="the folder to write to")
    if fetches:
        where = "where the sources' git repositories are kept, each as OWNER/NAME (default: %(default)s)"
        parser.add_argument("--cache", type=Cache, default="runs/repositories", metavar="DIR", help=where)
    return parser


def run(parser: ArgumentParser, files: Callable[..., Files]) -> None:
    """Call `files` with every argument but the output folder, and write what it yields there."""
    arguments = vars(parser.parse_args())
    output = arguments.pop("output")
    try:
        for name, documents in files(**arguments):
            _write(list(documents), output / f"{name}.jsonl")
    except (DataError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


def _write(documents: list[Document], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_documents(documents, path)
    words = sum(len(document.text.split()) for document in documents)
    print(f"{path}: {len(documents):,} documents, {words:,} words", flush=True)
