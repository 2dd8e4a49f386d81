"""Score a model's predictions on a labelled file."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..formats import atomic_write, read_documents
from ..metrics import score
from ..metrics.layers import labels_in, predictable_part, scored_task
from ..processing.asked import asked_part
from ..processing.document import DataError, Document
from .convert import output_format, write_output
from .labels import add_label_options, named_relations, warn_of_unused_names
from .options import add_format_options, check_outputs, reading_options
from .predictor import MODEL_HELP, Predictor, add_decoding_options
from .score import intervals, report_scores


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--output", metavar="FILE", help="also write the predictions, as JSON Lines or to a .csv")
    parser.add_argument("--html", metavar="FILE", help="also write a page that sets gold against predicted")
    parser.add_argument("--interval", action="store_true", help="add 95%% bootstrap intervals for the main scores")
    parser.add_argument("--raw", action="store_true", help="hide the file's words and sentences from the model")
    add_label_options(parser, "score only the entities with these labels, with any model; by default all in the file")
    add_format_options(parser)
    add_decoding_options(parser)


def run(arguments: Namespace) -> None:
    format = output_format(arguments.output, None)
    check_outputs({"--output": arguments.output, "--html": arguments.html}, [arguments.file], models=[arguments.model])
    from ..render import render

    gold = list(read_documents(arguments.file, **reading_options(arguments, "gold")))
    if not any(document.entities or document.clusters for document in gold):
        raise DataError(f"{arguments.file}: there are no labels to score against")
    predictor = Predictor(arguments)
    config = predictor.model.config
    gold = [_predictable_part(document, config, arguments.labels) for document in gold]
    gold, named = _ask(gold, arguments) if config.named_labels else (gold, {})
    _check_labels(gold, config, arguments.file)
    inputs = [replace(document, words=[], sentences=[]) for document in gold] if arguments.raw else gold
    predicted = [_with_labels(document, arguments.labels) for document in predictor(inputs, len(gold), **named)]
    if not predictor.ranks.is_main_process:
        return
    scores = score(gold, predicted, task=scored_task(config, gold), symmetric=config.symmetric_relations)
    if arguments.interval:
        scores |= intervals(gold, predicted, scores, config.symmetric_relations)
    report_scores(scores)  # First, so that a full disk does not cost them.
    if arguments.output:
        write_output(predicted, arguments.output, format)
    if arguments.html:
        with atomic_write(arguments.html) as page:
            page.write(render(predicted, gold, config.symmetric_relations).html)


def _predictable_part(document: Document, config: Any, labels: Sequence[str] | None) -> Document:
    if config.task == "coref":
        return replace(document, entities=[], relations=[], events=[])
    document = replace(document, clusters=[], relations=document.relations if config.has_links else [])
    return _with_labels(predictable_part(document, config), labels)


def _ask(gold: list[Document], arguments: Namespace) -> tuple[list[Document], dict[str, Any]]:
    """Ask what the flags name, or else what each document says it was asked, or else all the labels of the file."""
    usual = {layer: labels_in(gold, layer) for layer in ("entities", "relations")}
    flags = {"entities": arguments.labels, "relations": arguments.relations or (arguments.ends and usual["relations"])}
    chosen = {layer: labels for layer, labels in flags.items() if labels}
    gold = [replace(document, asked=(document.asked or usual) | chosen) for document in gold]
    warn_of_unused_names(arguments, {label for d in gold for labels in (d.asked or {}).values() for label in labels})
    return list(map(asked_part, gold)), {"relations": named_relations(flags["relations"], arguments)}


def _with_labels(document: Document, labels: Sequence[str] | None) -> Document:
    return document.keep_entities(lambda span: span.type in labels) if labels else document


def _check_labels(gold: Sequence[Document], config: Any, file: str) -> None:
    """A label that the model lacks counts against it, but none in common means that the file is the wrong one."""
    if not any(document.entities or document.clusters for document in gold):
        raise DataError(f"{file}: there is nothing of what this {config.task} model predicts")
    for layer, known in (("entities", config.entity_labels), ("relations", config.relation_labels)):
        first_use = {item.type: document for document in reversed(gold) for item in getattr(document, layer)}
        lacking = sorted(first_use.keys() - {*known, None}) if known and not config.named_labels else []
        errors = [first_use[label].error(f"the model lacks the label {label!r}; it has {known}") for label in lacking]
        if errors and len(errors) == len(first_use):
            raise errors[0]
        for error in errors:
            print(f"asp-hf: warning: {error}", file=sys.stderr)
