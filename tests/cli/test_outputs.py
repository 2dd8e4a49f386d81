"""No command destroys its input or another of its outputs, and each says so before it starts to work."""

import gzip
import json
import os
import sys
from pathlib import Path

import pytest

from asp_hf.cli import convert
from asp_hf.formats import atomic_write
from asp_hf.formats.atomic import check_writable

GOLD = json.dumps({"text": "Ana left.", "meta": "a", "entities": [{"start": 0, "end": 3, "type": "PER"}]})
FILES = {
    "gold.jsonl": GOLD,
    "locked.jsonl": "",
    "a.conll": "Ana NNP B-PER\nleft VBD O\n",
    "data/gold.jsonl": GOLD,
    "brat/a.txt": "Ana left.",
    "brat/a.ann": "T1\tPER 0 3\tAna\n",
    "model/config.json": "{}",
}


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    Path("locked.jsonl").chmod(0o444)
    Path("locked").mkdir(0o555)
    Path("link.jsonl").symlink_to("gold.jsonl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate model gold.jsonl --output gold.jsonl", "--output gold.jsonl would replace data that is read from"),
        ("evaluate model gold.jsonl --html data/../link.jsonl", "would replace data that is read from gold.jsonl"),
        ("evaluate model gold.jsonl --output z --html ./z", "--output and --html would both write to z"),
        ("evaluate model gold.jsonl --html locked/v.html", "locked/v.html: this cannot be written: the folder"),
        ("evaluate model gold.jsonl --html gold.jsonl/v.html", "gold.jsonl is not a folder"),
        ("predict model gold.jsonl --output locked.jsonl", "locked.jsonl: this cannot be written: it is read-only"),
        ("predict model gold.jsonl --output data", "data: this cannot be written: it is a folder"),
        ("predict model data --output data/gold.jsonl", "would replace data that is read from data"),
        ("predict model brat/a.ann --output brat/a.txt", "would replace data that is read from brat/a.ann"),
        ("predict model brat --html brat/a.txt", "would replace data that is read from brat"),
        ("predict model gold.jsonl --output model/config.json", "would replace a part of the model"),
        ("predict model gold.jsonl --output found.xlsx", ".xlsx files cannot be written"),
        ("convert gold.jsonl --output gold.jsonl", "would replace data"),
        ("convert a.conll --to conll --output a.conll", "would replace data"),
        ("train --train gold.jsonl --output locked/run", "locked/run: this cannot be written"),
        ("train --train gold.jsonl data --output data/run", "--output data/run would be read as part of data"),
        ("compare --train data --dev data --target entities --output gold.jsonl", "it is a file"),
        ("export model locked/copy", "locked/copy: this cannot be written"),
    ],
)
def test_a_refusal_comes_before_the_model_loads(command, arguments, message):
    before = contents()
    status, _, errors = command(*arguments.split())
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors
    assert contents() == before


def test_a_folder_that_windows_marks_as_read_only_takes_files(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    check_writable(Path("locked/found.jsonl"))
    with pytest.raises(PermissionError, match="it is read-only"):
        check_writable(Path("locked.jsonl"))


def test_a_redirected_input_is_protected(command, monkeypatch):
    with Path("gold.jsonl").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "read from standard input" in command("convert", "-", "--output", "gold.jsonl")[2]


def test_other_outputs_may_be_replaced(command):
    for output in (os.devnull, *["data/found.csv", "new/found.csv.gz"] * 2):
        assert command("convert", "data", "--output", output)[0] == 0
    _, row = gzip.decompress(Path("new/found.csv.gz").read_bytes()).splitlines()
    assert row.rstrip(b",") == b"1,entity,PER,Ana,0,3"


def test_a_table_in_another_encoding_is_predicted_to_a_table(command, caplog):
    Path("a.csv").write_text("ticket id;Notes\nt1;Ana Lima flew to São Paulo.\nt2;\n", encoding="cp1252")
    flags = ["--text-column", "Notes", "--encoding", "cp1252", "--output", "found.csv"]
    assert command("predict", "ner", "a.csv", *flags)[0] == 0
    assert "\nt1,entity,PER,Ana Lima,0,8," in Path("found.csv").read_text(encoding="utf-8")
    assert caplog.text.count("rows without a text skipped: 1") == 1


def test_training_reads_records_as_it_reads_files():
    from asp_hf.training.data import as_documents

    Path("a.txt").write_text("[São|PER] left.", encoding="utf-16")
    records = [{"text": "Ana", "label": [[0, 3, "PER"]]}, ("Ana", {"entities": [(0, 3, "PER")]})]
    records.append(json.loads(GOLD) | {"tokens": ["Ana", "left", "."]})
    documents = as_documents([*records, "a.txt"], encoding="utf-16")
    assert [[entity.type for entity in document.entities] for document in documents] == [["PER"]] * 4


def test_an_interruption_is_one_line(command, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt
        yield

    before = contents()
    monkeypatch.setattr(convert, "read_documents", interrupted)
    assert command("convert", "gold.jsonl", "--output", "out") == (130, "", "asp-hf: interrupted\n")
    assert contents() == before


def test_a_file_in_the_making_has_no_name_that_a_killed_writer_could_leave():
    before = contents()
    with atomic_write("out") as stream:
        stream.write("a")
        stream.flush()
        assert contents() == before


def test_a_read_only_file_is_not_replaced_from_python():
    with pytest.raises(PermissionError, match=r"locked\.jsonl"), atomic_write("locked.jsonl"):
        pass
