"""The bundled models on what mail, tables, encyclopedias and headlines hold."""

import pytest
from pipelines import bundled


def entities(text):
    return [(entity["word"], entity["entity_group"]) for entity in bundled("asp-ner")(text)]


def names(text):
    return [word for word, _ in entities(text)]


def facts(text):
    result = bundled("asp-ere")(text)
    words = [entity["word"].removesuffix(".") for entity in result["entities"]]
    return [(words[link["head"]], link["type"], words[link["tail"]]) for link in result["relations"]]


@pytest.mark.parametrize("company", ["Norvik Corp", "Halden Inc", "Warner Bros"])
def test_a_relation_reaches_over_an_abbreviation(company):
    assert facts(f"{company}. President Marta Olsen resigned on Monday.") == [("Marta Olsen", "Work_For", company)]


@pytest.mark.parametrize("mark", [" [22]", "[22]", "[2][3]", "[citation needed]"])
def test_no_relation_reaches_over_a_citation(mark):
    assert facts(f"The rain fell on Italy.{mark} Letters mention John Claridge.") == []


def test_a_name_before_a_citation_leaves_its_full_stop():
    text = "Byron entered the school of Dr. William Glennie, in Dulwich. [17] Placed under a doctor, he exercised."
    assert bundled("asp-ere")(text)["entities"][-1]["word"] == "Dulwich"


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\n\n", "\t"])
def test_each_line_of_a_signature_has_its_own_entity(separator):
    text = separator.join(["Kind regards,", "Marta Olsen", "Siemens", "Munich"])
    assert entities(text) == [("Marta Olsen", "PER"), ("Siemens", "ORG"), ("Munich", "LOC")]


def test_a_possessive_is_no_part_of_an_entity():
    assert names("I love Oslo's parks, and James' car.") == ["Oslo", "James"]
    assert names("I like Nokia's new plan.") == ["Nokia"]
    assert names("McDonald's profits rose.") == ["McDonald's"]


def test_an_emoji_stays_out_of_a_name():
    assert names("Anna Berg👩🏽‍🚀") == ["Anna Berg"]


@pytest.mark.parametrize(
    ("denied", "stated"),
    [
        ("Peter Novak did not kill Tom Reed.", "Peter Novak killed Tom Reed."),
        ("Marta Olsen doesn't work for Siemens.", "Marta Olsen works for Siemens."),
        ("Tom Reed never lived in Boston.", "Tom Reed lived in Boston."),
        ("Siemens is not based in Oslo.", "Siemens is based in Oslo."),
    ],
)
def test_a_denied_relation_is_none(denied, stated):
    assert facts(denied) == []
    assert len(facts(stated)) == 1


@pytest.mark.parametrize(
    "address",
    [
        "help.desk@example.org",
        "https://www.example.org/Paris/index.html",
        pytest.param("marta.olsen@example.com", marks=pytest.mark.xfail(reason="taken for a person", strict=True)),
    ],
)
def test_an_address_is_no_name(address):
    assert names(f"Send questions to {address} before we reach Dublin.") == ["Dublin"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TOM REED WINS RACE IN BOSTON", [("TOM REED", "PER"), ("BOSTON", "LOC")]),
        ("MARTA OLSEN JOINS SIEMENS IN MUNICH", [("MARTA OLSEN", "PER"), ("SIEMENS", "ORG"), ("MUNICH", "LOC")]),
        ("UN SENDS AID TO SUDAN", [("UN", "ORG"), ("SUDAN", "LOC")]),
    ],
)
def test_headlines_in_capitals(text, expected):
    assert entities(text) == expected
