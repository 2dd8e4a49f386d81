"""Arguments that several commands share."""

from argparse import ArgumentParser

from ..formats import READ_FORMATS


def add_format_options(parser: ArgumentParser) -> None:
    """Add `--format` and `--columns`, whose values are the like-named arguments of `read_documents`."""
    group = parser.add_argument_group("input format")
    group.add_argument("--format", choices=READ_FORMATS, help="by default, recognised from the content")
    group.add_argument(
        "--columns",
        metavar="NAMES",
        help="the columns of a tagged file, as in word,_,_,ner or word,pos,chunk; _ skips one",
    )
