"""Build a graph of the people and things in some texts, with the evidence for each edge."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ..graph.files import as_json, files_for, write_graph, write_page
from .coreference import add_alias_option, given_aliases
from .labels import add_event_option, add_label_options, as_mapping, named_events, named_relations
from .options import add_format_options, check_outputs
from .predictor import MODEL_HELP, add_fast_option
from .texts import add_text_options, count_texts, read_texts, sources


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_text_options(parser)
    add("--output", metavar="FILE", help="a .graphml, .json, .csv or .html file; by default JSON on standard output")
    add("--update", metavar="FILE", help="a .json graph to add to and rewrite; only new and changed texts are read")
    add("--remove", nargs="+", default=[], metavar="DOCUMENT", help="with --update, documents or files to take out")
    add("--html", metavar="FILE", help="also write a page that shows the graph")
    add("--model", help=f"what finds entities and relations (default: open): {MODEL_HELP}")
    add("--coref", metavar="MODEL", help="what resolves pronouns (default: coref), or none")
    add("--threshold", type=float, metavar="SCORE", help="the least score (default: 0.5, and 0.7 for open's edges)")
    add("--verify", action=BooleanOptionalAction, help="check each relation against its sentence (default: for open)")
    add("--device", help="such as cpu, cuda:1 or mps; by default the best there is")
    add_fast_option(parser)
    add_alias_option(parser)
    add_label_options(parser, "the types of node; by default a general set, with relations")
    add_event_option(parser)
    add_format_options(parser)
    parser.epilog = "With --labels and no --relations, an edge counts the sentences that two nodes share."
    parser.epilog += " With --update, the defaults are the settings that the graph was built with."


def run(arguments: Namespace) -> None:
    files = files_for(arguments.output) if arguments.output else []
    if arguments.update and Path(arguments.update).suffix.lower() != ".json":
        raise ValueError(f"--update takes a graph's .json file, not {arguments.update}; write others with --output")
    if arguments.remove and not arguments.update:
        raise ValueError("--remove needs --update, with the graph to take the documents out of")
    has_texts = arguments.files or arguments.text or not arguments.remove
    for file in list(map(str, files)) or [""]:
        outputs = {"--update": arguments.update, "--output": file, "--html": arguments.html}
        check_outputs(outputs, sources(arguments) if has_texts else [], models=[arguments.model, arguments.coref])
    written = list(filter(None, [arguments.update, *files, arguments.html]))
    journal = _journal_beside(Path(written[0])) if written else None
    graph = _build(arguments, has_texts, journal)
    for name in filter(None, [arguments.update, arguments.output]):
        write_graph(graph, name)
    if arguments.html:
        write_page(graph, Path(arguments.html))
    if not written:
        print(as_json(graph))
    if journal:
        journal.unlink(missing_ok=True)
    where = ", ".join(map(str, written)) or "standard output"
    print(f"{len(graph)} nodes and {graph.number_of_edges()} edges: {where}", file=sys.stderr)


def _journal_beside(output: Path) -> Path | None:
    """It is hidden, so that it is not read as a text if the output lies among those. A pipe or a device has none."""
    if output.exists() and not output.is_file():
        return None
    output.parent.mkdir(parents=True, exist_ok=True)
    return output.with_name(f".{output.name}.journal")


def _build(arguments: Namespace, has_texts: bool, journal: Path | None) -> Any:
    from ..graph.keeping import read_graph, remove_documents

    is_kept = arguments.update and (arguments.remove or Path(arguments.update).exists())
    graph = read_graph(arguments.update) if is_kept else None
    if arguments.remove:
        graph = remove_documents(graph, arguments.remove)
    if not has_texts:
        return graph
    total = count_texts(arguments)
    given = {key: getattr(arguments, key) for key in ("labels", "threshold", "verify", "model")} | {
        "relations": named_relations(arguments.relations, arguments),
        "events": named_events(arguments),
        "coref": False if arguments.coref == "none" else arguments.coref,
        "aliases": given_aliases(arguments),
        "names": as_mapping(arguments.names, "--names") or None,
    }
    from ..graph.building import Builder

    loading = {"device_map": arguments.device or "auto", "precision": arguments.precision}
    return Builder(graph, given, loading, journal).build(read_texts(arguments), total, progress=None)
