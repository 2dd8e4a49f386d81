"""Rewrite labelled documents in another format."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from io import StringIO, TextIOWrapper
from pathlib import Path
from typing import Any

from ..formats import WRITE_FORMATS, read_documents, write_documents
from ..formats.text_file import Options, open_text
from ..formats.writing import FILE_FORMATS, default_format
from ..processing.document import DataError, Document
from .options import add_format_options, check_outputs, reading_options

TO_HELP = "the format to write (default: the one that the output's suffix names, else jsonl)"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, a Hub dataset id, or - for standard input")
    parser.add_argument("--to", choices=WRITE_FORMATS, help=TO_HELP)
    parser.add_argument("--output", metavar="FILE", help="where to write (default: standard output)")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    format = output_format(arguments.output, arguments.to)
    documents: Iterable[Document] = read_documents(arguments.file, **reading_options(arguments))
    source, inputs = Path(arguments.file), [arguments.file]
    if arguments.output and source.is_file() and source.resolve() == Path(arguments.output).resolve():
        documents = list(documents)
        inputs = [] if _is_reversible(source, documents, format, arguments.encoding) else inputs
    check_outputs({"--output": arguments.output}, inputs, folders=format == "brat")
    write_output(documents, arguments.output, format)


def output_format(path: str | None, named: str | None) -> str:
    return named or default_format(path)


def write_output(documents: Iterable[Document], path: str | None, format: str, roles: Sequence[str] = ()) -> None:
    """Write to a file or else to standard output, and say what the format could not hold."""
    if path is None and isinstance(sys.stdout, TextIOWrapper):
        # Redirected output is a data file, so it must not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    for what, count in write_documents(documents, path or sys.stdout, format, roles=roles).items():
        print(f"{format} cannot hold {what}: {count}", file=sys.stderr)


def _is_reversible(path: Path, documents: list[Document], format: str, encoding: str | None) -> bool:
    """Whether converting a file in place destroys nothing: its documents hold all of it, and `format` all of them."""
    if format.endswith(("csv", "tsv", "brat")) or write_documents(documents, StringIO(), format):
        return False
    try:
        with open_text(path, Options(encoding=encoding)) as file:
            original = _content(file.read())
    except DataError:  # No format that can be written is anything but text.
        return False
    for name in FILE_FORMATS:
        write_documents(documents, copy := StringIO(), name)
        if _content(copy.getvalue()) == original:
            return True
    return False


def _content(text: str) -> Any:
    """What a file says, however it is spaced."""
    for parts in ([text], filter(str.strip, text.split("\n"))):
        try:
            return [json.loads(part) for part in parts]
        except (ValueError, RecursionError):
            continue
    return [line.split() for line in text.strip().split("\n")]
