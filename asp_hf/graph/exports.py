"""Write a graph for other tools: GraphML, and CSV for Neo4j and Gephi."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats import atomic_write
from ..formats.records import to_json
from ..formats.tables.findings import formula_safe

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Gephi knows its columns by the plain names, and Neo4j's importer by those with a colon.
_NODE_COLUMNS = ("Id", "Label", "kind", "aliases", "mentions", ":ID", ":LABEL")
_EDGE_COLUMNS = ("Source", "Target", "Type", "Label", "Weight", "score", "evidence", ":START_ID", ":END_ID", ":TYPE")


def write_graphml(graph: "MultiDiGraph", path: Path) -> None:
    """GraphML has no lists, so those become JSON. Gephi shows the `label`."""
    import networkx

    def plain(attributes: Mapping[str, Any], label: str) -> dict[str, Any]:
        values = {key: to_json(value) if isinstance(value, list) else value for key, value in attributes.items()}
        return {key: _in_xml(value) for key, value in (values | {"label": attributes[label]}).items()}

    flat = networkx.MultiDiGraph()
    flat.add_nodes_from((_in_xml(key), plain(node, "name")) for key, node in graph.nodes(data=True))
    for number, (head, tail, edge) in enumerate(graph.edges(data=True)):
        flat.add_edge(_in_xml(head), _in_xml(tail), f"e{number}", **plain(edge, "type"))
    with atomic_write(path) as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n')
        file.writelines(f"{line}\n" for line in networkx.generate_graphml(flat, named_key_ids=True))


def write_csv(graph: "MultiDiGraph", nodes_path: Path, edges_path: Path) -> None:
    ids = {key: f"n{number}" for number, key in enumerate(graph)}
    nodes = (
        (
            ids[key],
            node["name"],
            node["type"],
            "; ".join(node["aliases"]),
            len(node["mentions"]),
            ids[key],
            node["type"],
        )
        for key, node in graph.nodes(data=True)
    )
    edges = (_edge_row(ids[head], ids[tail], edge) for head, tail, edge in graph.edges(data=True))
    with atomic_write(nodes_path) as nodes_file, atomic_write(edges_path) as edges_file:
        csv.writer(nodes_file).writerows(map(_cells, (_NODE_COLUMNS, *nodes)))
        csv.writer(edges_file).writerows(map(_cells, (_EDGE_COLUMNS, *edges)))


def _edge_row(head: str, tail: str, edge: Mapping[str, Any]) -> tuple[Any, ...]:
    way = "Undirected" if edge["symmetric"] else "Directed"
    evidence = " | ".join(quote["text"] for quote in edge["evidence"])
    return head, tail, way, edge["type"], edge["weight"], round(edge["score"], 4), evidence, head, tail, edge["type"]


def _cells(row: Iterable[Any]) -> list[Any]:
    """Each on one line, as Neo4j's importer wants them by default."""
    return [formula_safe(_in_xml(" ".join(cell.split())) if isinstance(cell, str) else cell) for cell in row]


def _in_xml(value: Any) -> Any:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
