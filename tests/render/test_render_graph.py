import json
import re

import networkx as nx
import numpy as np
import pytest
from made_up_graphs import corpus_like, graph_of
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr

from asp_hf.render.graph_layout import layout
from asp_hf.render.graph_page import graph_page

SHAPES = {
    "pair": nx.path_graph(2),
    "no edges": nx.empty_graph(50),
    "star": nx.star_graph(300),
    "clique": nx.complete_graph(40),
    "ring": nx.cycle_graph(150),
    "loops": nx.MultiDiGraph([(0, 0), (1, 2), (2, 1), (1, 2)]),
    "corpus": corpus_like(600),
}


def positions_of(shape):
    numbered = nx.convert_node_labels_to_integers(shape)
    return layout(len(numbered), numbered.edges())


@pytest.mark.parametrize("name", SHAPES)
def test_nodes_keep_apart(name):
    assert pdist(positions_of(SHAPES[name])).min() > 0.7


@pytest.mark.parametrize("shape", [nx.grid_2d_graph(15, 15), nx.balanced_tree(3, 4), nx.les_miserables_graph()])
def test_distances_on_the_page_follow_those_in_the_graph(shape):
    hops = nx.floyd_warshall_numpy(shape, weight=None)[np.triu_indices(len(shape), 1)]
    assert spearmanr(hops, pdist(positions_of(shape))).statistic > 0.7


def test_small_components_fill_a_page_without_mingling():
    shape = nx.disjoint_union_all(nx.star_graph(size % 6) for size in range(120))
    positions = positions_of(shape)
    width, height = np.ptp(positions, axis=0)
    assert 0.8 < width / height < 1.8
    assert width * height < 15 * len(shape)
    for members in map(list, nx.connected_components(shape)):
        assert cdist(positions[members], np.delete(positions, members, axis=0)).min() > 1.4


def test_the_same_graph_gives_the_same_page():
    assert graph_page(corpus_like(200)) == graph_page(corpus_like(200))


def test_an_empty_graph_says_so():
    assert "The graph is empty" in graph_page(nx.MultiDiGraph())


def test_the_data_is_strict_json_whatever_numbers_and_characters_the_graph_has():
    graph = graph_of({"A\ud800": "x", "B": None}, [("A\ud800", "r", "B", np.float32(0.5)), ("B", "r", "B", np.nan)])
    page = graph_page(graph).encode("utf-8").decode("utf-8")
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1], parse_constant=pytest.fail)
    assert [(node["name"], node["type"]) for node in data["nodes"]] == [("A\ufffd", "x"), ("B", "no type")]
    assert [edge.get("score") for edge in data["edges"]] == [0.5, None]
