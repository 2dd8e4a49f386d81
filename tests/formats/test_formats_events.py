"""Events are read from JSON Lines, brat and DyGIE, and survive being written to each."""

import json
from dataclasses import replace

import pytest
from made_up_events import HIRING, meaning, random_events, with_events

from asp_hf import DataError, Document, Span
from asp_hf.formats import load_dataset, read_documents, write_documents

BRAT = """E2\tAnger:T5 Cause:E1 Victim:T6
T1\tORG 0 4\tAcme
T2\tHire 5 10\thired
T3\tPER 11 14\tAna
T4\tPER 19 21\tBo
T5\tAnger 29 36\tangered
T6\t_untyped 37 39\tCy
E1\tHire:T2 Employer:T1 Employee:T3 Employee2:T4
"""
BY_NAME = with_events("Acme bought Zed.", [("Acme", "c"), ("Zed", "c")], ("deal", None, ("buyer", 0), ("target", 1)))


@pytest.mark.parametrize("format", ["jsonl", "brat", "dygie"])
def test_events_survive_a_round_trip(format, tmp_path):
    documents = {document.id: document for document in map(random_events, range(60))}
    assert write_documents(documents.values(), tmp_path / "copy", format) == {}
    copies = {copy.id: copy for copy in read_documents(tmp_path / "copy")}
    assert copies.keys() == documents.keys()
    for name, copy in copies.items():
        assert (meaning(copy), set(copy.entities)) == (meaning(documents[name]), set(documents[name].entities))


def test_brat_events_may_nest_and_repeat_a_role(read):
    (document,) = read("a.ann", BRAT, HIRING.text)
    assert meaning(document) == meaning(HIRING)


def test_dygie_keeps_triggers_out_of_its_entities(read, tmp_path):
    record = {"sentences": [["Hi"], ["Ana", "left", "New", "York"]], "ner": [[], [[1, 1, "PER"]]]}
    record["events"] = [[], [[[2, "Move"], [1, 1, "Who"], [3, 4, "From"]]]]
    (document,) = read("a.json", json.dumps(record))
    spans = [("Ana", "PER"), ("left", "Move"), ("New York", None)]
    assert meaning(document) == meaning(with_events(document.text, spans, ("Move", 1, ("Who", 0), ("From", 2))))
    write_documents([document], tmp_path / "copy", "dygie")
    assert json.loads((tmp_path / "copy").read_text()).items() >= record.items()


def test_an_event_without_a_trigger_is_kept_or_counted(tmp_path):
    assert write_documents([BY_NAME], tmp_path / "brat", "brat") == {}
    assert meaning(next(read_documents(tmp_path / "brat"))) == meaning(BY_NAME)
    assert write_documents([BY_NAME], tmp_path / "dygie", "dygie")["events without a trigger"] == 1
    assert write_documents([BY_NAME], tmp_path / "spert", "spert")["events"] == 1


def test_a_dataset_keeps_events_and_json_lines_without_any_have_no_key(tmp_path):
    write_documents([HIRING, Document("No.")], tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_text().endswith('\n{"text": "No."}\n')
    assert list(read_documents(load_dataset(tmp_path / "a.jsonl"))) == [HIRING, Document("No.")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("E3\tHire:T9", "an event names 'T9'"),
        ("E3\tHire:T2 Cause:E7", "an event names 'E7'"),
        ("E1\tHire:T2", "the id E1 is used twice"),
        ("E3\tHire:T2 T1", "expected an event"),
    ],
)
def test_a_faulty_brat_event_is_named_by_its_line(read, line, cause):
    with pytest.raises(DataError, match=f"a.ann, line 9: {cause}"):
        read("a.ann", BRAT + line, HIRING.text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trigger": 6}, "names entity 6, but there are 6"),
        ({"arguments": [{"entity": 0}]}, "the key 'role' is missing"),
        ({"arguments": [{"role": "Cause", "entity": 0, "event": 0}]}, "names event 0, but not its trigger"),
    ],
)
def test_a_faulty_event_in_json_lines_is_refused(read, change, cause):
    with pytest.raises(DataError, match=f"line 1: .*{cause}"):
        read("a.jsonl", json.dumps(HIRING.to_dict() | {"events": [HIRING.events[0].to_dict() | change]}) + "\n")


def test_an_event_goes_with_its_trigger_and_an_argument_with_its_entity():
    kept = HIRING.keep_entities(lambda span: span.type != "Hire")
    assert meaning(kept) == {("Anger", HIRING.entities[4], ("Victim", HIRING.entities[5], None))}


def test_brat_files_stay_in_their_folder_and_replace_nothing(command, tmp_path):
    lines = Document("Ana\r\nLima left.", entities=[Span(0, 9, "PER")])
    names = ["../up", "a", "A", "document-1", "nul"]
    write_documents([replace(lines, id=name) for name in names], tmp_path / "a.jsonl")
    arguments = ("convert", tmp_path / "a.jsonl", "--to", "brat", "--output", tmp_path / "out")
    assert command(*arguments)[::2] == (0, "brat cannot hold ids that are repeated or cannot name a file: 4\n")
    assert [(d.text, d.entities) for d in read_documents(tmp_path / "out")] == [(lines.text, lines.entities)] * 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "out"]
    assert "is not empty" in command(*arguments)[2]
    assert "name a new folder" in command(*arguments[:4])[2]
