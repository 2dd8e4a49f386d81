"""Rewrite labelled documents in another format."""

import sys
from argparse import ArgumentParser, Namespace

from ..formats import WRITE_FORMATS, read_documents, write_documents
from .options import add_format_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, a Hub dataset id, or - for standard input")
    parser.add_argument("--to", choices=WRITE_FORMATS, default="jsonl", help="the format to write (default: jsonl)")
    parser.add_argument("--output", metavar="FILE", help="where to write (default: standard output)")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    documents = read_documents(arguments.file, format=arguments.format, columns=arguments.columns)
    lost = write_documents(documents, arguments.output or sys.stdout, arguments.to)
    for what, count in lost.items():
        print(f"{arguments.to} cannot hold {what}: {count}", file=sys.stderr)
