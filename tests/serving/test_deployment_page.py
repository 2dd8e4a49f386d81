"""The commands and samples of docs/deployment.md, as they stand there. test_docs.py runs those that need no extra."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from corpora import ROOT
from office_files import five_kinds, mail
from pyarrow import parquet
from servers import ask

PAGE = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


# One that is added to the page fails here until it has a test.
FOLDER, ROWS, RAY, SERVE, CURL, EXPORT, MAIL = map(shlex.split, "".join(blocks("bash")).splitlines())
SPARK, LANGCHAIN, LLAMA_INDEX, PRESIDIO = blocks("py")


@pytest.fixture
def rows():
    parquet.write_table(pa.table({"text": ["Ana moved to Oslo."]}), "rows.parquet")


def words_in(path):
    return [entity["word"] for entity in parquet.read_table(path)["entities"][0].as_py()]


def run(sample, library, **names):
    pytest.importorskip(library)
    exec(sample, names)
    return names


def test_a_folder_of_all_five_kinds(command):
    (five_kinds(Path("inbox")) / "broken.pdf").write_text("%PDF-")
    assert command(*FOLDER[1:])[0] == 0
    found = {row["id"]: row["entities"] for row in map(json.loads, Path("found.jsonl").read_text().splitlines())}
    assert len(found) == 5
    assert all(found.values())
    assert {entity["page"] for entity in found["report.pdf"]} == {3}


def test_parquet(command, rows):
    assert command(*ROWS[1:])[0] == 0
    assert words_in("found.parquet") == ["Ana", "Oslo"]


def test_the_server_answers_as_shown():
    arguments = [sys.executable, "-m", "asp_hf", *(word.replace("8000", "0") for word in SERVE[1:])]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if line.startswith("Serving"))
            address, _, port = line.split()[-1].rpartition(":")
            assert CURL[:5] == ["curl", f"{address}:8000/", "-H", "Content-Type: application/json", "-d"]
            answer = ask(int(port), CURL[5])
        finally:
            server.terminate()
    assert answer == (200, [pytest.approx(entity, abs=0.01) for entity in json.loads(blocks("json")[0])])


def test_the_export(command):
    assert command(*EXPORT[1:])[0] == 0
    assert {"handler.py", "requirements.txt"} <= {path.name for path in Path("exported").iterdir()}


@pytest.mark.slow
def test_ray(rows):
    pytest.importorskip("ray")
    subprocess.run([sys.executable, ROOT / RAY[1], *RAY[2:]], env=os.environ | {"RAY_ADDRESS": "local"}, check=True)
    assert words_in("found") == ["Ana", "Oslo"]


@pytest.mark.slow
def test_spark(monkeypatch):
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    with builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate() as spark:
        found = run(f"import asp_hf\n{SPARK}", "pyspark", spark=spark)["found"].collect()
    assert [entity.word for entity in found[0].entities] == ["Ana", "Oslo"]


@pytest.mark.slow
def test_langchain():
    (link,) = run(LANGCHAIN, "langchain_neo4j")["graphs"][0].relationships
    assert (link.source.id, link.type, link.target.id) == ("Marta Olsen", "works for", "Siemens")


@pytest.mark.slow
def test_llama_index():
    store = run(LLAMA_INDEX, "llama_index.core")["index"].property_graph_store
    assert [(link.label, tail.name) for _, link, tail in store.get_triplets(["Marta Olsen"])] == [
        ("works for", "Siemens")
    ]


@pytest.mark.slow
def test_presidio(script):
    results = run(PRESIDIO, "presidio_analyzer")["results"]
    assert [(each.entity_type, each.start, each.end) for each in results] == [("PERSON", 0, 11), ("LOCATION", 21, 27)]
    Path("mail").mkdir()
    Path("mail/a.eml").write_bytes(bytes(mail("Marta Olsen called. Please ring Marta Olsen back.")))
    script(*MAIL[1:])
    assert "<PERSON_2> called. Please ring <PERSON_2> back." in Path("clean/1.txt").read_text(encoding="utf-8")
