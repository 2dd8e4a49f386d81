import json
import re

import networkx as nx
import numpy as np
import pytest
from made_up_graphs import biographies, corpus_like, graph_of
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
    "biographies": biographies(),
    "path": nx.path_graph(30),
    "small star": nx.star_graph(60),
    **{f"sparse {seed}": nx.gnm_random_graph(20 + 30 * seed, 15 + 40 * seed, seed) for seed in range(6)},
}


def positions_of(shape):
    numbered = nx.convert_node_labels_to_integers(shape)
    return layout(len(numbered), numbered.edges())


@pytest.mark.parametrize("name", SHAPES)
def test_nodes_keep_apart(name):
    assert pdist(positions_of(SHAPES[name])).min() > 0.7


@pytest.mark.parametrize(
    ("shape", "least"),
    [(nx.grid_2d_graph(15, 15), 0.7), (nx.les_miserables_graph(), 0.7), (nx.balanced_tree(3, 4), 0.6)],
)
def test_distances_on_the_page_follow_those_in_the_graph(shape, least):
    """Spreading a tree over the whole page costs some of its proportions."""
    hops = nx.floyd_warshall_numpy(shape, weight=None)[np.triu_indices(len(shape), 1)]
    assert spearmanr(hops, pdist(positions_of(shape))).statistic > least


def test_small_components_fill_a_page_without_mingling():
    shape = nx.disjoint_union_all(nx.star_graph(1 + size % 5) for size in range(120))
    positions = positions_of(shape)
    width, height = np.ptp(positions, axis=0)
    assert 0.8 < width / height < 1.8
    assert width * height < 15 * len(shape)
    for members in map(list, nx.connected_components(shape)):
        assert cdist(positions[members], np.delete(positions, members, axis=0)).min() > 1.4


def test_nodes_without_edges_move_no_other_and_stand_below():
    connected, whole = (
        positions_of(nx.star_graph(20)),
        positions_of(nx.union(nx.star_graph(20), nx.empty_graph(range(30, 90)))),
    )
    assert np.allclose(connected, whole[:21])
    assert whole[21:, 1].min() > connected[:, 1].max()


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
