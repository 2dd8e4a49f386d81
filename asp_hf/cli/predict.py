"""Find entities, relations or coreference in files or in a text."""

import sys
from argparse import ArgumentParser, Namespace

from ..formats import WRITE_FORMATS, atomic_write
from .convert import TO_HELP, output_format, write_output
from .labels import add_label_options, named_relations, warn_of_unused_names
from .options import add_format_options, check_outputs
from .predictor import MODEL_HELP, Predictor, add_decoding_options
from .texts import add_text_options, count_texts, read_texts, sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_text_options(parser)
    parser.add_argument("--output", metavar="FILE", help="by default standard output, in colour on a terminal")
    parser.add_argument("--to", choices=WRITE_FORMATS, help=TO_HELP)
    parser.add_argument("--html", metavar="FILE", help="also write a page that shows the predictions")
    add_label_options(parser)
    add_format_options(parser)
    add_decoding_options(parser)


def run(arguments: Namespace) -> None:
    format = output_format(arguments.output, arguments.to)
    check_outputs(
        {"--output": arguments.output, "--html": arguments.html}, sources(arguments), models=[arguments.model]
    )
    from ..render import print_documents, render

    total = count_texts(arguments)
    relations = named_relations(arguments.relations, arguments)
    if arguments.labels:
        warn_of_unused_names(arguments, [*arguments.labels, *(relations or ())])
    predictor = Predictor(arguments)
    predictions = predictor(read_texts(arguments), total, labels=arguments.labels, relations=relations)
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
