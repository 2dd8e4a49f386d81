"""Find entities, relations or coreference in files or in a text."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..formats import WRITE_FORMATS, atomic_write, read_documents
from ..formats.text_file import without_warnings
from ..processing.document import DataError, Document
from .convert import TO_HELP, output_format, write_output
from .labels import add_label_options, named_relations, warn_of_unused_names
from .options import add_format_options, check_outputs, reading_options
from .predictor import MODEL_HELP, Predictor, add_decoding_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("files", nargs="*", metavar="FILE", help="plain or labelled; by default standard input")
    parser.add_argument("--text", action="append", default=[], help="a text to read; may be repeated")
    parser.add_argument("--output", metavar="FILE", help="by default standard output, in colour on a terminal")
    parser.add_argument("--to", choices=WRITE_FORMATS, help=TO_HELP)
    parser.add_argument("--html", metavar="FILE", help="also write a page that shows the predictions")
    add_label_options(parser)
    add_format_options(parser)
    add_decoding_options(parser)


def run(arguments: Namespace) -> None:
    if not arguments.files and not arguments.text:
        if sys.stdin.isatty():
            raise DataError("give a FILE or --text, or pipe a text in")
        arguments.files = ["-"]
    format = output_format(arguments.output, arguments.to)
    check_outputs({"--output": arguments.output, "--html": arguments.html}, arguments.files, models=[arguments.model])
    from ..render import print_documents, render

    # Reading ahead finds a bad record before the model loads, but a pipe can be read only once.
    can_reread = all(file != "-" and not Path(file).is_fifo() for file in arguments.files)
    with without_warnings():  # The second reading gives them.
        total = sum(1 for _ in _documents(arguments)) if can_reread else None
    relations = named_relations(arguments.relations, arguments)
    if arguments.labels:
        warn_of_unused_names(arguments, [*arguments.labels, *(relations or ())])
    predictor = Predictor(arguments)
    predictions = predictor(_documents(arguments), total, labels=arguments.labels, relations=relations)
    if not predictor.ranks.is_main_process:
        return
    kept = list(predictions) if arguments.html else []
    if sys.stdout.isatty() and not arguments.output and not arguments.to:
        print_documents(kept or predictions)
    else:
        write_output(kept or predictions, arguments.output, format)
    if arguments.html:
        with atomic_write(arguments.html) as page:
            page.write(render(kept).html)


def _documents(arguments: Namespace) -> Iterator[Document]:
    yield from map(Document, arguments.text)
    for file in arguments.files:
        yield from read_documents(file, **reading_options(arguments))
