"""Write a graph for other tools: GraphML, node-link JSON, CSV for Neo4j and Gephi, or a page."""

import json
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats import atomic_write
from .exports import write_csv, write_graphml

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def write_graph(graph: "MultiDiGraph", path: str | PathLike[str]) -> list[Path]:
    """Write a graph in the format that the name ends with, and return the files.

    The formats are `.graphml`, `.json` (node-link), `.html`, and `.csv`, for which `graph.csv` stands for the two files
    `graph.nodes.csv` and `graph.edges.csv`.
    """
    paths = files_for(path)
    _WRITERS[Path(path).suffix.lower()](graph, *paths)
    return paths


def files_for(path: str | PathLike[str]) -> list[Path]:
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise ValueError(f"{path}: the name of a graph's file must end with one of {', '.join(_WRITERS)}")
    is_csv = path.suffix.lower() == ".csv"
    return [path.with_suffix(f".{part}{path.suffix}") for part in ("nodes", "edges")] if is_csv else [path]


def as_json(graph: "MultiDiGraph") -> str:
    from networkx import node_link_data

    return json.dumps(node_link_data(graph, edges="edges"))


def _write_json(graph: "MultiDiGraph", path: Path) -> None:
    with atomic_write(path) as file:
        file.write(as_json(graph) + "\n")


def write_page(graph: "MultiDiGraph", path: Path) -> None:
    from ..render.graph_page import graph_page

    with atomic_write(path) as file:
        file.write(graph_page(graph))


_WRITERS: dict[str, Callable[..., None]] = {
    ".graphml": write_graphml,
    ".json": _write_json,
    ".csv": write_csv,
    ".html": write_page,
}
