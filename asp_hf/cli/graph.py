"""Build a graph of the people and things in some texts, with the evidence for each edge."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ..graph.files import as_json, files_for, write_graph, write_page
from .coreference import add_alias_option, given_aliases
from .labels import add_label_options, as_mapping, named_relations
from .options import add_format_options, check_outputs
from .predictor import MODEL_HELP, add_fast_option
from .texts import add_text_options, count_texts, read_texts, sources


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_text_options(parser)
    add("--output", metavar="FILE", help="a .graphml, .json, .csv or .html file; by default JSON on standard output")
    add("--html", metavar="FILE", help="also write a page that shows the graph")
    add("--model", default="open", help=f"what finds entities and relations (default: open): {MODEL_HELP}")
    add("--coref", default="coref", metavar="MODEL", help="what resolves pronouns (default: coref), or none")
    add("--threshold", type=float, default=0.5, metavar="SCORE", help="the least score (default: 0.5)")
    add("--verify", action=BooleanOptionalAction, help="check each relation against its sentence (default: for open)")
    add("--device", help="such as cpu, cuda:1 or mps; by default the best there is")
    add_fast_option(parser)
    add_alias_option(parser)
    add_label_options(parser, "the types of node; by default a general set, with relations")
    add_format_options(parser)
    parser.epilog = "With --labels and no --relations, an edge counts the sentences that two nodes share."


def run(arguments: Namespace) -> None:
    files = files_for(arguments.output) if arguments.output else []
    for file in list(map(str, files)) or [""]:
        outputs = {"--output": file, "--html": arguments.html}
        check_outputs(outputs, sources(arguments), models=[arguments.model, arguments.coref])
    graph = _build(arguments)
    if arguments.output:
        write_graph(graph, arguments.output)
    elif not arguments.html:
        print(as_json(graph))
    if arguments.html:
        write_page(graph, Path(arguments.html))
    written = ", ".join(map(str, filter(None, [*files, arguments.html]))) or "standard output"
    print(f"{len(graph)} nodes and {graph.number_of_edges()} edges: {written}", file=sys.stderr)


def _build(arguments: Namespace) -> Any:
    total, relations = count_texts(arguments), named_relations(arguments.relations, arguments)
    from tqdm import tqdm

    from ..checkpoints.loading import load
    from ..graph.building import build_graph

    loading = {"device_map": arguments.device or "auto", "precision": arguments.precision}
    model, processor = load(arguments.model, **loading)
    processor.names = {**(processor.names or {}), **as_mapping(arguments.names, "--names")}
    coref = None if arguments.coref == "none" else load(arguments.coref, **loading)[0]
    texts = iter(tqdm(read_texts(arguments), total=total, unit=" documents", leave=False, disable=None))
    models: dict[str, Any] = {"model": model, "coref": coref, "verify": arguments.verify, "progress": False}
    return build_graph(
        texts, arguments.labels, relations, arguments.threshold, aliases=given_aliases(arguments), **models
    )
