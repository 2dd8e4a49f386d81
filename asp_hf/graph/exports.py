"""Write a graph for other tools: GraphML, and CSV for Neo4j and Gephi."""

import csv
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from xml.etree import ElementTree

from ..formats import atomic_write
from ..formats.records import to_json
from ..formats.tables.findings import formula_safe

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_TYPES = {"boolean": bool, "long": Integral, "double": Real, "string": object}
# Gephi knows its columns by the plain names. Neo4j's importer takes a column's type or role from after the colon.
_NODE_COLUMNS = ("Id", "Label", "kind", "aliases:string[]", "mentions:int", ":ID", ":LABEL")
_EDGE_COLUMNS = (
    *("Source", "Target", "Type", "Kind", "Label", "Weight"),
    *("weight:int", "score:double", "evidence", "sources:string[]", ":START_ID", ":END_ID", ":TYPE"),
)


def write_graphml(graph: "MultiDiGraph", path: Path) -> None:
    """networkx's writer names keys either `d0`, `d1`, ..., which Gephi gives meanings of its own, or twice alike."""
    ids = _node_ids(graph)
    nodes = [({"id": ids[key]}, node | {"label": node["name"]}) for key, node in graph.nodes(data=True)]
    edges = [
        ({"id": f"e{number}", "source": ids[head], "target": ids[tail]}, edge | {"label": edge["type"]})
        for number, (head, tail, edge) in enumerate(graph.edges(data=True))
    ]
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = ElementTree.Element("graph", edgedefault="directed")
    for tag, items in (("node", nodes), ("edge", edges)):
        keys = _declare_keys(root, tag, [attributes for _, attributes in items])
        for place, attributes in items:
            item = ElementTree.SubElement(body, tag, place)
            for name, value in attributes.items():
                if value is not None:
                    ElementTree.SubElement(item, "data", key=keys[name]).text = _as_text(value)
    root.append(body)
    ElementTree.indent(root)
    with atomic_write(path) as file:
        file.write(f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n')


def write_csv(graph: "MultiDiGraph", nodes_path: Path, edges_path: Path) -> None:
    ids = _node_ids(graph)
    nodes = (_node_row(ids[key], node) for key, node in graph.nodes(data=True))
    edges = (_edge_row(ids[head], ids[tail], edge) for head, tail, edge in graph.edges(data=True))
    with atomic_write(nodes_path) as nodes_file, atomic_write(edges_path) as edges_file:
        _write_table(nodes_file, _NODE_COLUMNS, nodes)
        _write_table(edges_file, _EDGE_COLUMNS, edges)


def _node_ids(graph: "MultiDiGraph") -> dict[Hashable, str]:
    """A name cannot be an id: GraphML allows no space in one, and a spreadsheet could take it for a formula."""
    return {key: f"n{number}" for number, key in enumerate(graph)}


def _declare_keys(root: ElementTree.Element, tag: str, items: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """Declare each attribute with the narrowest type that holds all its values, and return the ids of the keys."""
    keys = {}
    for number, name in enumerate(dict.fromkeys(name for item in items for name in item)):
        values = [item[name] for item in items if item.get(name) is not None]
        kind = next(kind for kind, fits in _GRAPHML_TYPES.items() if all(isinstance(each, fits) for each in values))
        # The schema allows only these characters in a name too.
        token = "".join(c if c.isalpha() or c.isdecimal() or c in ".:-" else "_" for c in str(name)) or "_"
        keys[name] = f"{tag}_{name if token == name else number}"
        ElementTree.SubElement(root, "key", {"id": keys[name], "for": tag, "attr.name": token, "attr.type": kind})
    return keys


def _as_text(value: Any) -> str:
    """GraphML has no lists, so those become JSON."""
    text = to_json(value) if isinstance(value, bool | list | tuple | dict) else str(value)
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _node_row(key: str, node: Mapping[str, Any]) -> tuple[Any, ...]:
    return key, node["name"], node["type"], _array(node["aliases"]), len(node["mentions"]), key, _array([node["type"]])


def _edge_row(head: str, tail: str, edge: Mapping[str, Any]) -> tuple[Any, ...]:
    """Gephi merges the edges between two nodes unless their `Kind` differs."""
    kind, weight = edge["type"], edge["weight"]
    for_gephi = head, tail, "Undirected" if edge["symmetric"] else "Directed", kind, kind, weight
    evidence = " | ".join(quote["text"] for quote in edge["evidence"])
    sources = _array(map(_source, edge["evidence"]))
    return *for_gephi, weight, round(edge["score"], 4), evidence, sources, head, tail, kind


def _source(quote: Mapping[str, Any]) -> str:
    return f"{quote['document']}, page {quote['page']}" if quote.get("page") else str(quote["document"])


def _array(items: Iterable[str]) -> str:
    """Neo4j splits an array at every semicolon, and has no escape. U+037E looks the same, and NFC turns it back."""
    return ";".join(formula_safe(item.replace(";", "\u037e")) for item in items)


def _write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    csv.writer(file).writerow(header)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    """Neo4j wants a cell on one line. Gephi takes a backslash for an escape, so it is doubled."""
    if not isinstance(value, str):
        return value
    return formula_safe(_as_text(" ".join(value.split()))).replace("\\", "\\\\")
