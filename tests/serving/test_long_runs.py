import json
import multiprocessing
import os
import signal
import sys
from datetime import date
from itertools import count
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from datasets import Dataset
from office_files import pdf
from pipelines import nearly
from pyarrow import parquet
from tiny import TEXTS as SENTENCES
from tiny import random_model

import asp_hf
from asp_hf.cli import main
from asp_hf.cli.predictor import Predictor
from asp_hf.formats import atomic
from asp_hf.serving.journal import journal_for

TEXTS = [f"Ana {number} left{' Oslo' * (number % 4)}." for number in range(70)]
SMALL = ("--batch-size", 2)  # The chunks have 4, 8, 16, 32 and 10 texts.


def write_rows(path, texts=TEXTS, **columns):
    Path(path).parent.mkdir(exist_ok=True)
    parquet.write_table(pa.table({"id": range(len(texts)), "text": texts, **columns}), path, row_group_size=25)


def stop_at(patch, chunk, stop):
    """Call `stop` before that chunk of this run. The list has the texts that the model is given."""
    predict, numbers, seen = Predictor.predict_here, count(1), []

    def predict_here(self, documents, **named):
        if next(numbers) == chunk:
            stop()
        seen.extend(document.text for document in documents)
        return predict(self, documents, **named)

    patch.setattr(Predictor, "predict_here", predict_here)
    return seen


def press_control_c():
    raise KeyboardInterrupt


@pytest.fixture
def interrupted(command, model):
    write_rows("rows.parquet")
    arguments = ("predict", model, "rows.parquet", *SMALL, "--output", "found.parquet")
    with pytest.MonkeyPatch.context() as patch:
        stop_at(patch, 3, press_control_c)
        assert command(*arguments)[0] == 130
    return arguments


@pytest.mark.parametrize("output", ["found.parquet", "found.csv"])
def test_a_run_that_is_killed_three_times_gives_the_result_of_an_unbroken_one(command, model, monkeypatch, output):
    def kill(*_):
        os.kill(os.getpid(), signal.SIGKILL)

    def run_until(chunk):
        stop_at(monkeypatch, chunk, kill)
        monkeypatch.setattr(atomic, "_replace", kill)  # With all chunks done, while the output is put in place.
        main([*map(str, arguments), output, "--resume"])

    write_rows("rows.parquet")
    arguments = ("predict", model, "rows.parquet", *SMALL, "--output")
    assert command(*arguments, f"unbroken-{output}")[0] == 0
    for chunk in (2, 3, None):
        process = multiprocessing.get_context("fork").Process(target=run_until, args=[chunk])
        process.start()
        process.join()
        assert (process.exitcode, Path(output).exists()) == (-signal.SIGKILL, False)
    seen = stop_at(monkeypatch, None, None)
    assert command(*arguments, output, "--resume")[0] == 0
    assert seen == []
    assert Path(output).read_bytes() == Path(f"unbroken-{output}").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == [output, "rows.parquet", f"unbroken-{output}"]


def test_resuming_predicts_only_the_rest(command, interrupted, monkeypatch):
    assert Path("found.parquet.partial").stat().st_mode & 0o077 == 0
    seen = stop_at(monkeypatch, None, None)
    assert command(*interrupted, "--resume")[0] == 0
    assert seen == TEXTS[12:]
    assert parquet.read_table("found.parquet")["text"].to_pylist() == TEXTS


def test_a_run_into_an_empty_folder_is_resumed_too(command, model, monkeypatch):
    write_rows("rows.parquet")
    Path("brat").mkdir()
    arguments = ("predict", model, "rows.parquet", *SMALL, "--to", "brat", "--output", "brat", "--resume")
    seen = stop_at(monkeypatch, 3, press_control_c)
    assert [command(*arguments)[0] for _ in range(2)] == [130, 0]
    assert seen == TEXTS
    assert len(list(Path("brat").glob("*.ann"))) == len(TEXTS)


def test_an_unfinished_run_is_neither_overwritten_nor_mixed_with_another(command, interrupted, tmp_path):
    kept = Path("found.parquet.partial").read_bytes()
    assert "holds an unfinished run; add --resume" in command(*interrupted)[2]
    assert "cannot resume: --threshold changed" in command(*interrupted, "--resume", "--threshold", 0.7)[2]
    random_model("ere", seed=1)[0].save_pretrained("other")
    assert "cannot resume: the model changed" in command("predict", "other", *interrupted[2:], "--resume")[2]
    write_rows("rows.parquet", [*TEXTS[:-1], "Bo left."])
    assert "cannot resume: the input changed" in command(*interrupted, "--resume")[2]
    assert Path("found.parquet.partial").read_bytes() == kept
    assert not Path("found.parquet").exists()


def test_a_pipe_is_resumed_only_with_the_same_texts(command, model, monkeypatch):
    def run(texts):
        Path("lines").write_text("\n".join(texts))
        with Path("lines").open() as lines:
            monkeypatch.setattr(sys, "stdin", lines)
            return command("predict", model, *SMALL, "--format", "lines", "--output", "a.jsonl", "--resume")

    seen = stop_at(monkeypatch, 3, press_control_c)
    assert run(TEXTS)[0] == 130
    for other in (["Bo left.", *TEXTS[1:]], TEXTS[:4]):
        assert "cannot resume: the input changed" in run(other)[2]
    assert run(TEXTS)[0] == 0
    assert seen == TEXTS


def test_two_runs_cannot_share_an_output(command, model):
    with journal_for(Path("a.jsonl"), {}, resume=False):
        assert "another run is writing" in command("predict", model, "--text", "Ana", "--output", "a.jsonl")[2]
        assert Path("a.jsonl.partial").exists()


def test_parquet_keeps_every_row_and_column(command, model):
    texts = ["", None, *TEXTS[:30], SENTENCES[3], SENTENCES[0]]
    others = {"day": [date(2024, 1, 2)] * 34, "tokens": range(34), "entities": [["mine"]] * 34}
    write_rows("rows.parquet", texts, **others, kind=pa.array(["a", "b"] * 17).dictionary_encode())
    assert command("predict", model, "rows.parquet", "--output", "found.parquet")[0] == 0
    rows, found = parquet.read_table("rows.parquet"), parquet.read_table("found.parquet")
    assert found.column_names == [*rows.column_names, "predicted_entities", "predicted_relations"]
    assert found.select(rows.column_names).to_pylist() == rows.to_pylist()
    assert found.select(rows.column_names).schema == rows.schema
    results = found.select([6, 7]).rename_columns(["entities", "relations"]).to_pylist()
    assert results == nearly(asp_hf.pipeline(model)(texts))
    assert any(result["relations"] for result in results)


def test_the_parquet_of_pandas_and_of_datasets_reads_back(command, model):
    pd.DataFrame({"Notes": TEXTS[:2]}, index=["a", "b"]).to_parquet("frame.parquet")
    Dataset.from_dict({"Notes": TEXTS[:2], "label": ["x", "y"]}).class_encode_column("label").to_parquet("set.parquet")
    assert "name the column of texts" in command("predict", model, "set.parquet", "--output", "a.parquet")[2]
    for name in ("frame.parquet", "set.parquet"):
        assert command("predict", model, name, "--text-column", "notes", "--output", f"found-{name}")[0] == 0
    assert list(pd.read_parquet("found-frame.parquet")["entities"].index) == ["a", "b"]
    assert Dataset.from_parquet("found-set.parquet", cache_dir="cache").features["label"].names == ["x", "y"]


def test_a_folder_of_shards_keeps_its_partitions(command, model):
    Path("rows").mkdir()
    Path("rows/_SUCCESS").touch()
    write_rows("rows/year=2023/a.parquet", TEXTS[:1], note=[None])
    write_rows("rows/year=2024/a.parquet", TEXTS[1:2], note=["late"])
    write_rows("rows/year=2025/a.parquet", pa.array([], pa.string()))
    assert command("predict", model, "rows", "--output", "found.parquet")[0] == 0
    found = parquet.read_table("found.parquet").select(["note", "year"]).to_pylist()
    assert found == [{"note": None, "year": "2023"}, {"note": "late", "year": "2024"}]
    Path("rows/b.txt").write_text("Ana")
    assert "b.txt is no Parquet file" in command("predict", model, "rows", "--output", "found.parquet")[2]


def test_given_spans_come_from_their_column(command, model):
    write_rows("rows.parquet", ["Ana left Oslo."], entities=[[{"start": 4, "end": 8}]])
    assert command("predict", model, "rows.parquet", "--given-spans", "--output", "found.parquet")[0] == 0
    assert [span["word"] for span in parquet.read_table("found.parquet")["predicted_entities"][0].as_py()] == ["left"]


def test_a_finding_in_a_pdf_says_its_page_in_parquet(command, model):
    Path("a.pdf").write_bytes(pdf("", "\n".join(SENTENCES)))
    assert command("predict", model, "a.pdf", "--output", "a.parquet")[0] == 0
    (row,) = parquet.read_table("a.parquet").to_pylist()
    assert (row["id"], {span["page"] for span in row["entities"]}) == ("a.pdf", {2})


def test_a_skipped_parquet_row_stays_without_results(command, model, caplog):
    write_rows("rows.parquet", [b"Ana", b"Jos\xe9", b"Bo"])
    arguments = ("predict", model, "rows.parquet", "--output", "found.parquet")
    assert "rows.parquet, row 1: this is not UTF-8" in command(*arguments)[2]
    assert command(*arguments, "--skip-bad")[0] == 0
    assert parquet.read_table("found.parquet")["entities"].is_null().to_pylist() == [False, True, False]
    assert caplog.text.count("skipped rows.parquet, row 1") == 1


def test_a_bad_shard_is_named_or_skipped(command, model, caplog):
    write_rows("rows/a.parquet", TEXTS[:2])
    Path("rows/b.parquet").write_bytes(Path("rows/a.parquet").read_bytes()[:-9])
    Path("rows/c.parquet").touch()
    write_rows("rows/d.parquet", TEXTS[:1], id=["no number"])
    write_rows("rows/e.parquet", TEXTS[2:3])
    arguments = ("predict", model, "rows", "--output", "found.parquet")
    assert "b.parquet: this is not a readable" in command(*arguments)[2]
    assert command(*arguments, "--skip-bad")[0] == 0
    assert parquet.read_table("found.parquet")["text"].to_pylist() == TEXTS[:3]
    assert [caplog.text.count(f"skipped rows/{name}.parquet") for name in "bcd"] == [1, 1, 1]


def test_skip_bad_lists_each_file_and_record_and_keeps_the_rest(command, model, caplog):
    Path("in").mkdir()
    Path("in/a.pdf").write_bytes(b"%PDF-1.4")
    Path("in/b.jsonl").write_bytes(
        b'{"text": "one"}\n{"text": \n{"text": 5}\n{"a": 1}\n{"text": "\xe9"}\n{"text": "two"}'
    )
    Path("in/c.txt").write_bytes(b"Jos\xe9")
    Path("in/d.csv").write_text("id,text,day\n1,three,x\n2,a,b,c,d\n3,four,y\n")
    Path("e.doc").touch()
    assert command("predict", model, "in")[0] == 1
    status, output, _ = command("predict", model, "in", "e.doc", "--skip-bad")
    assert (status, [json.loads(line)["text"] for line in output.splitlines()]) == (0, ["one", "two", "three", "four"])
    places = [message.split(":")[0] for message in caplog.messages if message.startswith("skipped ")]
    lines = [f"in/b.jsonl, line {number}" for number in (2, 3, 4, 5)]
    assert sorted(places) == [
        f"skipped {x}" for x in ("e.doc", "in/a.pdf", *lines, "in/c.txt, line 1", "in/d.csv, line 3")
    ]


def test_skip_bad_hides_no_mistake_in_the_command(command, model):
    Path("a.csv").write_text("id,text\n1,Ana\n")
    assert "no such file" in command("predict", model, "a.csv", "b.csv", "--skip-bad")[2]
    assert "nothing could be read" in command("predict", model, "a.csv", "--text-column", "x", "--skip-bad")[2]
    assert "--resume needs --output" in command("predict", model, "a.csv", "--resume")[2]
