"""The texts that a command reads: from files, from `--text`, or from standard input."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from ..formats import read_documents
from ..formats.skipping import skippable, skipping_bad
from ..formats.text_file import logger, without_warnings
from ..processing.document import DataError, Document
from .options import reading_options


def add_text_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="or a folder or a table; by default standard input")
    parser.add_argument("--text", action="append", default=[], help="a text to read; may be repeated")
    parser.add_argument("--skip-bad", action="store_true", help="list and skip files and records that cannot be read")


def sources(arguments: Namespace) -> list[str]:
    if arguments.files or arguments.text:
        return arguments.files
    if sys.stdin.isatty():
        raise DataError("give a FILE or --text, or pipe a text in")
    return ["-"]


def is_piped(arguments: Namespace) -> bool:
    return any(file == "-" or Path(file).is_fifo() for file in sources(arguments))


def count_texts(arguments: Namespace) -> int | None:
    """Reading ahead finds a bad record before the model loads, but a pipe can be read only once."""
    if is_piped(arguments):
        return None
    with without_warnings():  # The second reading gives them.
        return sum(1 for _ in read_texts(arguments))


def read_texts(arguments: Namespace) -> Iterator[Document]:
    return with_skipping(_documents(arguments), arguments)


def with_skipping(documents: Iterator[Document], arguments: Namespace) -> Iterator[Document]:
    """With `--skip-bad`, the faults that are met while these are read are listed instead of raised."""
    faults, first_fault, count = 0, "", 0

    def report(fault: str) -> None:
        nonlocal faults, first_fault
        faults, first_fault = faults + 1, first_fault or fault
        logger.warning("skipped %s", fault)

    def advance() -> Document | None:
        with skipping_bad(report if arguments.skip_bad else None):
            return next(documents, None)

    for document in iter(advance, None):
        count += 1
        yield document
    if faults and not count:
        raise DataError(f"nothing could be read: {first_fault}")
    if faults:
        logger.warning("bad files and records skipped: %d", faults)


def _documents(arguments: Namespace) -> Iterator[Document]:
    yield from map(Document, arguments.text)
    for file in sources(arguments):
        with skippable() if Path(file).is_file() else nullcontext():  # A mistyped name is no bad file.
            yield from read_documents(file, **reading_options(arguments))
