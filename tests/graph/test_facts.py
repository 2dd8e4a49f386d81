"""Which relations become the facts of a graph."""

import pytest
from scripted_graphs import triples
from tiny import find

from asp_hf.graph.facts import Argument, Fact, has_stray_possessive


@pytest.mark.parametrize(
    ("text", "is_stray"), [("Her father Tom", False), ("Her father once met Tom", True), ("Tom met his", True)]
)
def test_a_possessive_says_something_only_of_what_it_possesses(text, is_stray):
    head, tail = (Argument(find(text, word), None, False) for word in ("Her" if "Her" in text else "his", "Tom"))
    assert has_stray_possessive(text, Fact(head, "knows", tail, 1)) == is_stray


def test_verification_keeps_what_a_sentence_states(graph_of):
    texts = ["Marta woke. She founded Halden in 2019.", "Tom sued IBM.", "Tom visited Paris."]
    relations = {"founded": "founded", "sued": "is owned by", "visited": "was born in"}
    graphs = [graph_of(texts[:1], [["Marta", "She"]], verify=True), graph_of(texts[1:], [], relations, verify=True)]
    assert list(map(triples, graphs)) == [[("Marta", "founded", "Halden")], []]
    assert len(triples(graph_of(texts[1:], [], relations))) == 2


def test_a_pronoun_makes_a_fact_about_its_node_and_the_edge_quotes_its_sentence(graph_of):
    text = "Marta Olsen woke.  She founded Halden Robotics. It sued Olsen."
    graph = graph_of(text, [["Marta Olsen", "She"], ["Halden Robotics", "It"]])
    assert triples(graph) == [("Halden Robotics", "sued", "Marta Olsen"), ("Marta Olsen", "founded", "Halden Robotics")]
    edge, node = graph.edges["Marta Olsen", "Halden Robotics", "founded"], graph.nodes["Marta Olsen"]
    assert edge["evidence"] == [{"document": 0, "start": 19, "end": 47, "text": "She founded Halden Robotics."}]
    assert (edge["score"], edge["through_pronoun"]) == (pytest.approx(0.99 * 0.8 * 0.9), True)
    assert (node["type"], node["aliases"]) == ("person", ["Olsen"])
    assert [text[mention["start"] : mention["end"]] for mention in node["mentions"]] == ["Marta Olsen", "She", "Olsen"]
