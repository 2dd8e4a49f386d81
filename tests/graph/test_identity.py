"""One node for one thing. The entities are given in brackets, so that only the joining of names is tested."""

import re
import unicodedata

import pytest
from scripted_graphs import triples

from asp_hf import find_nodes


@pytest.fixture
def graph_from(graph_of):
    """With `linked`, coreference wrongly or rightly puts all the names of the only text in one cluster."""

    def build(label, *marked, linked=False, **options):
        names = list(dict.fromkeys(name for text in marked for name in re.findall(r"\[(.*?)\]", text, re.DOTALL)))
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        texts = [re.sub(r"[][]", "", text) for text in marked]
        chain = [re.compile(pattern)] if linked else []
        return graph_of(texts, chain, types={label: pattern}, **options)

    return build


@pytest.mark.parametrize("together", [True, False], ids=["one text", "two texts"])
@pytest.mark.parametrize(
    ("label", "one", "other"),
    [
        ("drug", "Ibuprofen", "ibuprofen"),
        ("field", "Machine Learning", "machine learning"),
        ("person", "Renée Dubois", unicodedata.normalize("NFD", "Renée Dubois")),
        ("person", "José Álvarez", "Jose Alvarez"),
        ("person", "Sean O'Brien", "Sean O’Brien"),
        ("person", "Olsen, Marta", "Marta Olsen"),
        ("person", "MARTA OLSEN", "Dr. Marta Olsen"),
        ("company", "Hewlett-Packard", "Hewlett\u2011Packard"),
        ("company", "Hewlett-Packard", "Hewlett Packard"),
        ("company", "Halden, Inc.", "Halden Inc."),
        ("company", "Tessaro, Ltd.", "Tessaro"),
        ("company", "Halden Robotics Inc", "Halden Robotics"),
        ("company", "Johnson & Johnson", "Johnson and Johnson"),
        ("location", "Copen-\nhagen", "Copenhagen"),
        ("location", "Copen\xadhagen", "Copenhagen"),
        ("location", "Cape\n> Town", "Cape Town"),
        ("location", "State of Texas", "Texas"),
        ("location", "U.S.", "United States"),
        ("location", "America", "United States"),
    ],
)
def test_one_name_typed_in_two_ways_is_one_node(graph_from, label, one, other, together):
    texts = [f"We saw [{one}] on Monday.", f"We saw [{other}] again."]
    for order in (texts, texts[::-1]):
        graph = graph_from(label, *([" ".join(order)] if together else order))
        assert [len(mentions) for _, mentions in graph.nodes(data="mentions")] == [2]


@pytest.mark.parametrize("where", ["one sentence", "one text", "two texts"])
@pytest.mark.parametrize(
    ("label", "one", "other"),
    [
        ("person", "George H. W. Bush", "George W. Bush"),
        ("person", "John Adams", "John Quincy Adams"),
        ("person", "Omar Haddad Jr.", "Omar Haddad"),
        ("person", "Mr. Bennet", "Mrs. Bennet"),
        ("person", "Li Na", "Lina"),
        ("film", "Frozen", "Frozen II"),
        ("film", "Toy Story", "Toy Story 2"),
        ("location", "Northern Ireland", "Ireland"),
        ("location", "West Virginia", "Virginia"),
        ("location", "Papua New Guinea", "Guinea"),
        ("location", "Mexico City", "Mexico"),
        ("location", "St. John's", "St. John"),
        ("location", "Latin America", "America"),
        ("organization", "Miami University", "University of Miami"),
        ("company", "Norvik Inc.", "Norvik GmbH"),
        ("company", "Norvik Holdings", "Norvik Ltd."),
        ("company", "Virgin Atlantic", "Virgin"),
        ("disease", "lung cancer", "cancer"),
        ("language", "C++", "C"),
    ],
)
def test_like_names_of_two_things_are_two_nodes(graph_from, label, one, other, where):
    texts = [f"We saw [{one}] on Monday.", f"We saw [{other}] again."]
    texts = {"one sentence": [f"We saw [{one}] and [{other}] there."], "one text": [" ".join(texts)]}.get(where, texts)
    assert sorted(graph_from(label, *texts)) == sorted([one, other])


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("location", "We left [Northern Ireland]. Then we saw [Ireland]."),
        ("person", "We met [George H. W. Bush]. Then we saw [George W. Bush]."),
        ("person", "We met [Brahms]. Then we saw [Dvořák]."),
    ],
)
def test_a_wrong_cluster_alone_merges_nothing(graph_from, label, text):
    assert len(graph_from(label, text, linked=True)) == 2


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("company", "[Norvik Inc] sued [Norvik] today."),
        ("company", "[ISS] sued [ISS Inc] today."),
        ("person", "[Marta Olsen] sued [Olsen] today."),
    ],
)
def test_two_names_that_a_relation_joins_are_two_things(graph_from, label, text):
    head, tail = re.findall(r"\[(.*?)\]", text)
    assert triples(graph_from(label, text)) == [(head, "sued", tail)]


@pytest.mark.parametrize(
    ("label", "text", "name"),
    [
        ("person", "[Will Young] came. Then [Young] left.", "Will Young"),
        ("person", "[Marta Olsen] came. Then [Marta] left, and we missed [Dr. Olsen].", "Marta Olsen"),
        (
            "person",
            "[Sam Clemens], better known as [Mark Twain], wrote. [Twain] slept. So did [Mark Twain].",
            "Mark Twain",
        ),
        ("company", "We visit [Lockhart]. It is [Lockhart Industries Inc] in full.", "Lockhart Industries Inc"),
        ("company", "[Alpha Techs] buys. [Alpha Technologies Group Inc] said so.", "Alpha Technologies Group Inc"),
        ("organization", "[Johnson Space Center] grew. We saw [JSC] too.", "Johnson Space Center"),
        ("organization", "The [Social Democrats] ([SPD]) won.", "Social Democrats"),
        ("organization", 'The "[Social Democrats]" ([SPD]) won.', "Social Democrats"),
        ("company", "We saw [Hewlett\u2011Packard]. [Hewlett-Packard] grew.", "Hewlett-Packard"),
        ("organization", "He left [Trinity College, Cambridge]. [Trinity College] wept.", "Trinity College"),
    ],
)
def test_a_short_name_joins_the_one_that_its_document_gives(graph_from, label, text, name):
    assert list(graph_from(label, text)) == [name]


@pytest.mark.parametrize(
    ("label", "one", "other"),
    [
        ("organization", "Culinary Institute of America", "CIA"),
        ("organization", "Stanford Athletics Program", "SAP"),
        ("person", "Michael Jordan", "Jordan"),
        ("person", "Marta Olsen", "Mrs. Olsen"),
        ("person", "Priya Nair", "Mr. Nair"),
    ],
)
def test_a_short_name_does_not_join_that_of_an_unrelated_document(graph_from, label, one, other):
    assert len(graph_from(label, f"We saw [{one}] today.", f"We saw [{other}] today.")) == 2


def test_an_acronym_joins_what_the_documents_say_it_stands_for_unless_they_disagree(graph_from):
    texts = ["The [Central Intelligence Agency] ([CIA]) grew.", "Dulles led the [CIA] then."]
    assert list(graph_from("organization", *texts)) == ["Central Intelligence Agency"]
    assert len(graph_from("organization", *texts, "The [Culinary Institute of America] ([CIA]) cooks.")) == 3


@pytest.mark.parametrize(
    ("label", "name"), [("company", "McDonald's"), ("disease", "Parkinson's"), ("table", "user_accounts")]
)
def test_a_name_is_shown_as_it_was_written(graph_from, label, name):
    assert list(graph_from(label, f"We spoke of [{name}] today.")) == [name]


def test_a_phonetic_spelling_is_no_node(graph_from):
    assert list(graph_from("person", "[Otto Jespersen] ([ˈʌtsʰo ˈjespɐsn̩]) wrote.")) == ["Otto Jespersen"]


def test_the_speaker_of_a_turn_is_not_its_he_or_she(graph_of):
    chains = [["Tom Reed", "He"]]
    assert triples(graph_of("Marta Olsen: Ask Peter Olsen.\nTom Reed: He sued IBM.", chains)) == []
    assert triples(graph_of("Marta Olsen: Ask Tom Reed.\nPeter Olsen: He sued IBM.", chains)) == [
        ("Tom Reed", "sued", "IBM")
    ]


def test_a_node_is_found_by_any_of_its_names_however_typed(graph_from):
    graph = graph_from("company", "[International Business Machines Corp.] ([IBM]) met [Søren & Co] today.")
    for name in ("ibm", "I.B.M.", "international business machines"):
        assert find_nodes(graph, name) == ["International Business Machines Corp."]
    assert find_nodes(graph, "soren and co") == ["Søren & Co"]
    assert find_nodes(graph, "machines") == find_nodes(graph, "") == []
