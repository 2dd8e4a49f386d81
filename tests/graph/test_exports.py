import csv
import json
import re
import unicodedata
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from made_up_graphs import graph_of

from asp_hf import write_graph

FOLDER = 'C:\\temp\\new \\"x", y\\'
ALIASES = ["Halden; Mills", "=HM", "Halden, Inc."]


@pytest.fixture
def graph():
    types = {"Zoë Berg": "person", "Halden & <Co>": "company", FOLDER: "file; folder"}
    facts = [
        ("Zoë Berg", "founded", "Halden & <Co>", 0.9),
        ("Zoë Berg", "works for", "Halden & <Co>", 1),
        ("Zoë Berg", "married to", FOLDER, 0.5),
    ]
    graph = graph_of(types, facts)
    graph.nodes["Halden & <Co>"]["aliases"] = ALIASES
    quote = {"document": "report.pdf", "page": 3, "start": 0, "end": 16, "text": "She did;\nin\0 May."}
    founded = graph.edges["Zoë Berg", "Halden & <Co>", 0]
    founded.update(evidence=[*founded["evidence"], quote], weight=2)
    return graph


def tables(graph, folder):
    """Read with a backslash as the escape, as Gephi does."""
    paths = write_graph(graph, folder / "g.csv")
    return [list(csv.DictReader(path.read_text("utf-8").splitlines(), escapechar="\\")) for path in paths]


def as_neo4j_reads(row):
    def array(cell):
        return unicodedata.normalize("NFC", cell.replace(";", "\n")).splitlines()

    parsers = {"": str, "int": int, "double": float, "string[]": array}
    columns = ((*header.partition(":"), cell) for header, cell in row.items())
    return {name: parsers[kind](cell) for name, _, kind, cell in columns if name}


def test_graphml_keeps_the_rules_of_its_schema(graph, tmp_path):
    graph.nodes["Zoë Berg"].update({"page rank": 0.5, "m²": 2, "": 1})
    root = ElementTree.parse(write_graph(graph, tmp_path / "g.graphml")[0]).getroot()
    *keys, body = root
    ids = [item.get("id") for item in (*keys, *body)]
    assert len(ids) == len(set(ids))
    assert all(re.fullmatch(r"[A-Za-z0-9_.:-]+", each) for each in (*ids, *(key.get("attr.name") for key in keys)))
    declared = {key.get("id"): key.get("for") for key in keys}
    assert all(item.tag.endswith(declared[data.get("key")]) for item in body for data in item)
    # Gephi takes `d3` and `d7` for labels.
    assert not {"d3", "d7"} & declared.keys()


def test_graphml_reads_back_with_its_types_and_the_attributes_that_a_user_added(graph, tmp_path):
    graph.nodes["Zoë Berg"].update(rank=np.float32(0.5), group=np.int64(2), note=None)
    stored = nx.read_graphml(write_graph(graph, tmp_path / "g.graphml")[0])
    stored = nx.relabel_nodes(stored, dict(stored.nodes(data="label")))
    assert list(stored) == list(graph)
    assert (stored.nodes["Zoë Berg"]["rank"], stored.nodes["Zoë Berg"]["group"]) == (0.5, 2)
    assert "note" not in stored.nodes["Zoë Berg"]
    for (*ends, edge), (*stored_ends, read) in zip(graph.edges(data=True), stored.edges(data=True), strict=True):
        assert ends == stored_ends
        assert read | {"evidence": json.loads(read["evidence"])} == edge | {"label": edge["type"]}


def test_gephi_keeps_two_relations_of_a_pair_apart_and_backslashes_whole(graph, tmp_path):
    nodes, edges = tables(graph, tmp_path)
    name = {node["Id"]: node["Label"] for node in nodes}
    assert [(name[e["Source"]], e["Kind"], name[e["Target"]], e["Type"], e["Weight"]) for e in edges] == [
        ("Zoë Berg", "founded", "Halden & <Co>", "Directed", "2"),
        ("Zoë Berg", "works for", "Halden & <Co>", "Directed", "1"),
        ("Zoë Berg", "married to", FOLDER, "Undirected", "1"),
    ]


def test_neo4j_gets_numbers_and_arrays(graph, tmp_path):
    nodes, edges = tables(graph, tmp_path)
    assert [(node["mentions"], node["aliases"]) for node in map(as_neo4j_reads, nodes)] == [
        (3, []),
        (2, ["Halden; Mills", "'=HM", "Halden, Inc."]),
        (1, []),
    ]
    assert ";" not in nodes[2][":LABEL"]
    edge = as_neo4j_reads(edges[0])
    assert (edge["score"], edge["weight"], edge["sources"]) == (0.9, 2, ["0.txt", "report.pdf, page 3"])
    assert edge["evidence"] == "Zoë Berg founded Halden & <Co>. | She did; in\ufffd May."
