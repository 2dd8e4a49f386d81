"""Score a file of predictions against a file of gold labels."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..formats import read_documents
from ..metrics import bootstrap, score
from ..processing.document import DataError, Document
from .options import add_format_options, reading_options

_HEADLINE_METRICS = ("entity_f1", "relation_f1", "trigger_f1", "argument_f1", "conll_f1")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the right labels; --format and --text-column apply to them only")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same texts in the same order, in any format")
    parser.add_argument("--task", choices=("ner", "ere", "coref"), help="by default, all that GOLD has labels for")
    parser.add_argument("--symmetric", nargs="+", default=[], metavar="TYPE", help="relation types with no direction")
    parser.add_argument("--interval", action="store_true", help="add 95%% bootstrap intervals for the main scores")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    gold = list(read_documents(arguments.gold, **reading_options(arguments)))
    predicted = _read_predictions(arguments)
    if not gold:
        raise DataError(f"{arguments.gold}: there are no documents")
    types = {relation.type for document in gold + predicted for relation in document.relations}
    for name in sorted(set(arguments.symmetric) - types):
        print(f"asp-hf: warning: neither file has a relation of the symmetric type {name!r}", file=sys.stderr)
    scores = score(gold, predicted, task=arguments.task, symmetric=arguments.symmetric)
    if arguments.interval:
        scores |= intervals(gold, predicted, scores, arguments.symmetric)
    report_scores(scores)


def _read_predictions(arguments: Namespace) -> list[Document]:
    """JSON Lines and pipes are UTF-8, as `predict` writes them, whatever the encoding of the gold file."""
    is_own = ".jsonl" in Path(arguments.predicted.lower()).suffixes or arguments.predicted == "-"
    encoding = None if is_own else arguments.encoding
    return list(read_documents(arguments.predicted, columns=arguments.columns, encoding=encoding))


def intervals(
    gold: Sequence[Document], predicted: Sequence[Document], scores: Mapping[str, Any], symmetric: Collection[str] = ()
) -> dict[str, tuple[float, float]]:
    """Bootstrap intervals such as `entity_f1_interval`, for the main ones of these scores."""
    metrics = (metric for metric in _HEADLINE_METRICS if metric in scores)
    return {f"{metric}_interval": bootstrap(gold, predicted, metric, symmetric=symmetric) for metric in metrics}


def report_scores(scores: Mapping[str, Any]) -> None:
    """Print one JSON object, and after it a table on standard error if a person is watching."""
    print(json.dumps(scores), flush=True)
    if sys.stderr.isatty():
        from ..render import print_scores

        print_scores(scores, file=sys.stderr)
