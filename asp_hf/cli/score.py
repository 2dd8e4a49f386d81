"""Score a file of predictions against a file of gold labels."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from ..formats import read_documents
from ..metrics import score
from .options import add_format_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    gold = read_documents(arguments.gold, format=arguments.format, columns=arguments.columns)
    report_scores(score(gold, read_documents(arguments.predicted, columns=arguments.columns)))


def report_scores(scores: Mapping[str, Any]) -> None:
    """Print the scores as one JSON object."""
    print(json.dumps(scores, indent=2))
