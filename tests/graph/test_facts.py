"""Which relations become the facts of a graph."""

from collections import Counter

import pytest
from scripted_graphs import triples
from tiny import find

from asp_hf import Span
from asp_hf.graph.facts import Argument, Passage
from asp_hf.processing.questions import Question


class Named:
    """As much of an identity as a passage reads."""

    def __init__(self, name, label="person"):
        self.type, self.spellings = label, Counter([name])


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("So. She met Tom.", "She", "Ana Berg met Tom."),
        ("So. In her opera, Tom sings.", "her", "In Ana Berg's opera, Tom sings."),
        ("So. Tom met her in May.", "her", "Tom met Ana Berg in May."),
        ("So. Tom read the singer’s book.", "the singer’s", "Tom read Ana Berg's book."),
    ],
)
def test_the_models_read_a_name_in_place_of_what_stands_for_it(text, words, expected):
    mentions = [Argument(find(text, words), Named("Ana Berg"), True), Argument(find(text, "Tom"), Named("Tom"), False)]
    mentions.sort(key=lambda mention: mention.span.start)
    read = Passage(text, 4, len(text), mentions).as_input()
    assert read["text"] == expected
    names = [expected[span["start"] : span["end"]] for span in read["entities"]]
    assert names == ["Ana Berg" if mention.is_pronoun else "Tom" for mention in mentions]


def test_a_passage_is_asked_only_what_its_entities_could_answer():
    relations = {"born in": ("person", "city"), "married": ("person", "person"), "owns": (None, "firm"), "near": None}
    question, ana = Question.of(["person", "city", "firm"], relations, {}), Named("Ana")
    mentions = [Argument(Span(0, 1), identity, False) for identity in (ana, ana, Named("Oslo", "city"))]
    asked = Passage("", 0, 0, mentions).admissible(question)
    assert (set(asked["labels"]), set(asked["relations"])) == ({"person", "city"}, {"born in", "near"})


def test_a_pronoun_makes_a_fact_about_its_node_and_the_edge_quotes_its_sentence(graph_of):
    text = "Marta Olsen woke.  She founded Halden Robotics. It sued Olsen."
    graph = graph_of(text, [["Marta Olsen", "She"], ["Halden Robotics", "It"]])
    assert triples(graph) == [("Halden Robotics", "sued", "Marta Olsen"), ("Marta Olsen", "founded", "Halden Robotics")]
    edge, node = graph.edges["Marta Olsen", "Halden Robotics", "founded"], graph.nodes["Marta Olsen"]
    assert edge["evidence"] == [{"document": 0, "start": 19, "end": 47, "text": "She founded Halden Robotics."}]
    assert (edge["score"], edge["through_pronoun"]) == (pytest.approx(0.99), True)
    assert (node["type"], node["aliases"]) == ("person", ["Olsen"])
    assert [text[mention["start"] : mention["end"]] for mention in node["mentions"]] == ["Marta Olsen", "She", "Olsen"]
