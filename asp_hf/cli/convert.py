"""Rewrite labelled documents in another format."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from io import TextIOWrapper

from ..formats import WRITE_FORMATS, read_documents, write_documents
from ..processing.document import Document
from .options import add_format_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, a Hub dataset id, or - for standard input")
    parser.add_argument("--to", choices=WRITE_FORMATS, default="jsonl", help="the format to write (default: jsonl)")
    parser.add_argument("--output", metavar="FILE", help="where to write (default: standard output)")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    documents = read_documents(arguments.file, format=arguments.format, columns=arguments.columns)
    write_output(documents, arguments.output, arguments.to)


def write_output(documents: Iterable[Document], path: str | None, format: str) -> None:
    """Write to a file or else to standard output, and say what the format could not hold."""
    if path is None and isinstance(sys.stdout, TextIOWrapper):
        # Redirected output is a data file, so it must not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    for what, count in write_documents(documents, path or sys.stdout, format).items():
        print(f"{format} cannot hold {what}: {count}", file=sys.stderr)
