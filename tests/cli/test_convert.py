"""`asp-hf convert`, as a user calls it."""

import json
import os
import subprocess
import sys

from asp_hf.cli import main

RECORD = {
    "tokens": ["Ana", "left", "Łódź"],
    "entities": [{"type": "PER", "start": 0, "end": 1}, {"type": "LOC", "start": 2, "end": 3}],
    "relations": [{"type": "Left", "head": 0, "tail": 1}],
}


def convert_piped(*arguments, **environment):
    command = [sys.executable, "-m", "asp_hf", "convert", "-", *arguments]
    env = os.environ | environment
    return subprocess.run(command, input=json.dumps(RECORD), capture_output=True, encoding="utf-8", env=env, check=True)


def test_from_a_pipe_to_a_pipe_with_losses_reported():
    result = convert_piped("--to", "conll", PYTHONIOENCODING="ascii")
    assert result.stdout == "Ana\tB-PER\nleft\tO\nŁódź\tB-LOC\n\n"
    assert result.stderr == "conll cannot hold relations: 1\n"


def test_converting_imports_nothing_heavy():
    imported = {line.split()[-1] for line in convert_piped(PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()}
    assert "asp_hf.formats" in imported
    assert not imported & {"torch", "datasets", "evaluate", "scipy", "numpy"}


def test_a_file_can_be_converted_in_place(tmp_path):
    path = tmp_path / "a"
    path.write_text(json.dumps([RECORD]))
    for format in ("dygie", "jsonl", "spert"):
        assert main(["convert", str(path), "--to", format, "--output", str(path)]) == 0
    assert json.loads(path.read_text(encoding="utf-8")) == [RECORD | {"orig_id": "document-0"}]


def test_a_file_is_converted_in_place_by_its_named_encoding(tmp_path):
    path = tmp_path / "a"
    path.write_text(json.dumps([RECORD], ensure_ascii=False), encoding="utf-16")
    assert main(["convert", str(path), "--encoding", "utf-16", "--to", "spert", "--output", str(path)]) == 0
    assert json.loads(path.read_text(encoding="utf-8"))[0]["tokens"] == RECORD["tokens"]


def test_faulty_input_gives_one_line_and_no_file(tmp_path, capsys):
    path = tmp_path / "a.json"
    path.write_text(json.dumps([RECORD, RECORD | {"tokens": ["Ana"]}]))
    assert main(["convert", str(path), "--output", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{path}, record 2: the span of words 2 to 2 lies outside" in line
    assert list(tmp_path.iterdir()) == [path]
