"""The texts that a command reads: from files, from `--text`, or from standard input."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..formats import read_documents
from ..formats.text_file import without_warnings
from ..processing.document import DataError, Document
from .options import reading_options


def add_text_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="or a folder or a table; by default standard input")
    parser.add_argument("--text", action="append", default=[], help="a text to read; may be repeated")


def sources(arguments: Namespace) -> list[str]:
    if arguments.files or arguments.text:
        return arguments.files
    if sys.stdin.isatty():
        raise DataError("give a FILE or --text, or pipe a text in")
    return ["-"]


def count_texts(arguments: Namespace) -> int | None:
    """Reading ahead finds a bad record before the model loads, but a pipe can be read only once."""
    if any(file == "-" or Path(file).is_fifo() for file in sources(arguments)):
        return None
    with without_warnings():  # The second reading gives them.
        return sum(1 for _ in read_texts(arguments))


def read_texts(arguments: Namespace) -> Iterator[Document]:
    yield from map(Document, arguments.text)
    for file in sources(arguments):
        yield from read_documents(file, **reading_options(arguments))
