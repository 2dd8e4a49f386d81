"""Find entities, relations, events or coreference in files or in a text."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats import WRITE_FORMATS, atomic_write
from ..formats.text_file import Options, without_warnings
from ..processing.document import Document
from ..processing.templates import read_templates
from .convert import TO_HELP, output_format, write_output
from .labels import add_event_option, add_label_options, named_events, named_relations, warn_of_unused_names
from .long_run import as_pipeline, predictions_of
from .options import add_format_options, check_outputs, reading_options
from .predictor import MODEL_HELP, Predictor, add_decoding_options
from .texts import add_text_options, is_piped, read_texts, sources, with_skipping

if TYPE_CHECKING:
    from ..serving.parquet_rows import ParquetRows


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_text_options(parser)
    parser.add_argument("--output", metavar="FILE", help="by default standard output, in colour on a terminal")
    parser.add_argument("--to", choices=(*WRITE_FORMATS, "parquet"), help=TO_HELP)
    parser.add_argument("--html", metavar="FILE", help="also write a page that shows the predictions")
    parser.add_argument("--resume", action="store_true", help="go on with the unfinished run for this --output, if any")
    add_label_options(parser)
    add_event_option(parser)
    add_format_options(parser)
    add_decoding_options(parser)


def run(arguments: Namespace) -> None:
    format, events = _format(arguments), named_events(arguments)
    file, folder = (None, arguments.output) if format == "brat" else (arguments.output, None)
    check_outputs({"--output": file, "--html": arguments.html}, sources(arguments), models=[arguments.model])
    check_outputs({"--output": folder}, sources(arguments), folders=True)
    from ..render import print_documents, render

    rows = _parquet_rows(arguments) if format == "parquet" else None
    total, digest = _read_ahead(arguments, rows)
    relations = named_relations(arguments.relations, arguments)
    slots = [slot for template in read_templates(events) for slot in template.slots]
    if labels := [*(arguments.labels or ()), *(slot.type for slot in slots)]:
        warn_of_unused_names(arguments, [*labels, *(relations or ())])
    predictor = Predictor(arguments)
    if format in ("csv", "tsv") and (events or predictor.model.config.event_labels):
        format = f"events-{format}"
    named = {"labels": arguments.labels, "relations": relations, "events": events}
    is_main = predictor.ranks.is_main_process
    documents = with_skipping(rows.documents(keep=is_main), arguments) if rows else read_texts(arguments)
    with predictions_of(predictor, documents, total, digest, **named) as found:
        if not is_main:
            return
        if arguments.html:
            found = iter(shown := list(found))
        if format == "parquet":
            _write_parquet(found, rows, predictor)
        elif sys.stdout.isatty() and not arguments.output and not arguments.to:
            print_documents(found)
        else:
            write_output(found, arguments.output, format, [slot.role for slot in slots])
        if arguments.html:
            with atomic_write(arguments.html) as page:
                page.write(render(shown).html)


def _format(arguments: Namespace) -> str:
    if not arguments.output and (arguments.resume or arguments.to == "parquet"):
        raise ValueError(f"{'--resume' if arguments.resume else '--to parquet'} needs --output")
    is_parquet = Path(arguments.output or "").suffix.lower() == ".parquet"
    return arguments.to or ("parquet" if is_parquet else output_format(arguments.output, None))


def _read_ahead(arguments: Namespace, rows: "ParquetRows | None") -> tuple[int | None, str | None]:
    """The number of texts and their hash. A bad record is thus found before the model loads, unless it is in a pipe."""
    from ..serving.journal import digest_of

    if is_piped(arguments):
        return None, None
    with without_warnings():  # The second reading gives them.
        if rows:
            return sum(1 for _ in with_skipping(rows.documents(keep=False), arguments)), rows.digest()
        return digest_of(read_texts(arguments))


def _parquet_rows(arguments: Namespace) -> "ParquetRows | None":
    from ..serving.parquet_rows import ParquetRows, parquet_files

    options = Options(**reading_options(arguments))
    if not (files := parquet_files(sources(arguments), options)):
        return None
    if arguments.text or is_piped(arguments):
        raise ValueError("to keep their columns, give Parquet files alone: no --text, and no pipe")
    return ParquetRows(files, options, ("entities", "clusters") if arguments.given_spans else ())


def _write_parquet(found: Iterator[Document], rows: "ParquetRows | None", predictor: Predictor) -> None:
    from ..integrations.result_features import result_types
    from ..serving.parquet_rows import plain_tables, write_parquet

    pipeline = as_pipeline(predictor, events=named_events(predictor.arguments))
    types = result_types(pipeline)
    pairs = ((document, pipeline.postprocess(document, **pipeline.options)) for document in found)
    tables = rows.joined((result for _, result in pairs), types) if rows else plain_tables(pairs, types)
    write_parquet(tables, predictor.arguments.output)
