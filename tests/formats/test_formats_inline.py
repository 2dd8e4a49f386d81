"""Labels typed into the text."""

import re

import pytest
from one_sentence import entities

from asp_hf.processing.document import DataError


@pytest.mark.parametrize(
    ("line", "text", "expected"),
    [
        ("Take [aspirin|drug] for [a cold|disease].", "Take aspirin for a cold.", "aspirin=drug,a cold=disease"),
        ("[5 mg|daily dose] of [it | side-effect ] now", "5 mg of it now", "5 mg=daily dose,it=side-effect"),
        ("[Oslo|LOC] [sic] won.[22] a|b", "Oslo [sic] won.[22] a|b", "Oslo=LOC"),
        ("[see [Oslo [sic]|LOC] too]", "[see Oslo [sic] too]", "Oslo [sic]=LOC"),
        ("[[Oslo|LOC] Bank|ORG]", "Oslo Bank", "Oslo Bank=ORG,Oslo=LOC"),
        ("[Bank of [Oslo|LOC]|ORG]", "Bank of Oslo", "Bank of Oslo=ORG,Oslo=LOC"),
        (r"\[y\|n\] [a\|b|x\]] C:\dir \\[c|d]", r"[y|n] a|b C:\dir \c", "a|b=x],c=d"),
        ("[🚲|vehicle]s in [[Oslo|town]]", "🚲s in [[Oslo|town]]", "🚲=vehicle"),
    ],
)
def test_markup(read, line, text, expected):
    (document,) = read("a.txt", line, format="inline")
    assert (document.text, ",".join(map("=".join, entities(document)))) == (text, expected)


def test_it_is_recognised_and_unmarked_lines_are_negative_examples(read):
    documents = read("a.txt", "\ufeff[Oslo|LOC] won.\r\n\r\nIt rained.\r\nHi [Ana|PER]\r\n")
    assert [(each.id, each.text, len(each.entities)) for each in documents] == [
        ("1", "Oslo won.", 1),
        ("3", "It rained.", 0),
        ("4", "Hi Ana", 1),
    ]


def test_prose_with_wiki_links_stays_prose(read, caplog):
    text = "See [[Oslo|the capital]].[22]\nAnd [[File:a.png|thumb|Bergen]] [sic].\n"
    assert [(each.text, each.entities) for each in read("a.txt", text)] == [(text, [])]
    assert not caplog.text


def test_a_little_markup_in_prose_is_reported(read, caplog):
    assert len(read("a.txt", "[Oslo|LOC] won.\nIt rained.\nWe left.\n")) == 1
    assert "--format inline" in caplog.text


def test_relations_follow_the_text(read):
    (document,) = read("a.txt", "[Ana|PER] met [Bo|PER] and [Bo|PER]. [Ana|works for|Bo#2] [Bo#1 | knows | Ana]")
    assert document.text == "Ana met Bo and Bo."
    assert [(link.head, link.type, link.tail) for link in document.relations] == [(0, "works for", 2), (1, "knows", 0)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Take [aspirin|drug now.", "the | in column 14 is not followed by a label and ]"),
        ("Take [aspirin|drug for [pain|disease].", "the | in column 14"),
        ("Take aspirin|drug] now.", "'|drug]' ends an entity that no [ opens"),
        ("Take [aspirin|] now.", "the entity 'aspirin' has no label"),
        ("Take [ |drug] now.", "the entity with the label 'drug' has no text"),
        ("Take [aspirin|drug|pill] now.", "[aspirin|drug|pill] is a relation, which must come after the text"),
        ("[Ana|PER] left. [Ana|knows|Bo]", "a relation names 'Bo', which is not an entity"),
        ("[Bo|PER] [Bo|PER] [Bo|knows|Bo#2]", "2 entities are 'Bo'; say which one"),
        ("[Bo|PER] [Bo||Bo]", "a relation has no label"),
    ],
)
def test_malformed_markup_is_refused_with_its_line(read, line, message):
    with pytest.raises(DataError, match=re.escape(f"a.txt, line 2: {message}")):
        read("a.txt", f"[Oslo|LOC] won.\n{line}\n")
