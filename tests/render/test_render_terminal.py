import io
import re

import pytest

from asp_hf.processing.document import Document, Relation, Span
from asp_hf.render import print_documents, print_scores

TEXT = "Ana joined Oslo University. She left it."
ANA, OSLO, UNIVERSITY, SHE = Span(0, 3, "PER"), Span(11, 15, "LOC"), Span(11, 26, "ORG"), Span(28, 31)
ROW = {"precision": 1.0, "recall": 0.5, "f1": 2 / 3, "support": 1200}


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm-256color")


def printed(function, value):
    file = io.StringIO()
    function(value, file=file)
    return file.getvalue()


def rows(scores):
    return [" ".join(line.split()) for line in printed(print_scores, scores).splitlines()[1:] if re.search(r"\w", line)]


def totals(*prefixes):
    return {f"{prefix}_{measure}": 0.25 for prefix in prefixes for measure in ("precision", "recall", "f1")}


def test_entities_and_relations():
    document = Document(TEXT, "d1", [ANA, OSLO, UNIVERSITY, SHE], [Relation(0, 2, "Work_For", 0.912)])
    assert printed(print_documents, [document]).splitlines() == [
        "d1",
        "[Ana PER] joined [[Oslo LOC] University ORG]. [She] left it.",
        "  Ana --Work_For--> Oslo University  0.91",
    ]


def test_a_result_with_its_text_prints_without_its_direction_brackets():
    result = {"text": "\u2068Ana\u2069 left.", "entities": [{"start": 1, "end": 4, "entity_group": "PER"}]}
    assert printed(print_documents, result) == "[Ana PER] left.\n"


def test_clusters_are_listed_unless_they_are_singletons():
    assert printed(print_documents, Document(TEXT, clusters=[[SHE, ANA], [OSLO]])).splitlines() == [
        "[Ana #1] joined [Oslo #2] University. [She #1] left it.",
        "  #1 Ana, She",
    ]


def test_crossing_spans_do_not_read_as_nested():
    document = Document("a b c", entities=[Span(0, 3, "X"), Span(2, 5, "Y")])
    assert printed(print_documents, document) == "[a [b...] X][... c Y]\n"


def test_a_type_keeps_its_colour_across_documents(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    output = printed(print_documents, [Document(TEXT, entities=[ANA, OSLO]), Document(TEXT, entities=[OSLO])])
    person, place, same_place = re.findall(r"\x1b\[([\d;]+)m(?:Ana|Oslo)", output)
    assert person != place == same_place


def test_each_document_is_printed_before_the_next_is_read(capsys):
    def documents():
        yield Document("First.")
        assert capsys.readouterr().out == "First.\n"
        yield Document("Second.")

    print_documents(documents())
    assert capsys.readouterr().out == "\nSecond.\n"


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("[bold]a[/red] :smile:", "[bold]a[/red] :smile:"),
        ("\x1b[2J\x07\x9b", "\ufffd[2J\ufffd\ufffd"),
        ("\ud800", "\ufffd"),
    ],
)
def test_text_and_labels_stay_text(words, shown):
    document = Document(words, words, [Span(0, len(words), words)], [Relation(0, 0, words)])
    assert printed(print_documents, document) == f"{shown}\n[{shown} {shown}]\n  {shown} --{shown}--> {shown}\n"
    assert rows({"entity_labels": {words: ROW}}) == [f"{shown} 100.0 50.0 66.7 1,200"]


def test_a_legacy_encoding_loses_only_what_it_lacks():
    file = io.TextIOWrapper(io.BytesIO(), encoding="latin-1", newline="\n")
    print_documents(Document("Łódź", entities=[Span(0, 4, "LOC")]), file=file)
    print_scores({"entity_labels": {"Łódź": ROW}}, file=file)
    assert file.buffer.getvalue().decode("latin-1").startswith("[?ód? LOC]\n")


def test_scores_of_entities_and_relations():
    scores = totals("entity", "relation", "relation_boundary") | {"entity_macro_f1": 0.5}
    assert rows(scores | {"entity_labels": {"PER": ROW}, "relation_labels": {"Kill": ROW}}) == [
        "PER 100.0 50.0 66.7 1,200",
        "Entities 25.0 25.0 25.0",
        "Entities, macro 50.0",
        "Kill 100.0 50.0 66.7 1,200",
        "Relations, strict 25.0 25.0 25.0",
        "Relations, boundaries only 25.0 25.0 25.0",
    ]


def test_scores_of_coreference():
    shown = rows(totals("mention", "muc", "b3", "ceafe") | {"conll_f1": 0.7})
    assert shown == [f"{name} 25.0 25.0 25.0" for name in ("Mentions", "MUC", "B-cubed", "CEAF-e")] + ["CoNLL 70.0"]
