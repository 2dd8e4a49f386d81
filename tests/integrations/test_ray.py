import os
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pyarrow as pa
import pytest
from corpora import ROOT
from pipelines import nearly
from pyarrow import parquet
from tiny import random_model

import asp_hf

TEXTS = [f"Ana {number} left Oslo." for number in range(600)]


def workers_of(job, method=""):
    """Ray puts an actor's name in the title of its process, with the method that it is running."""
    for process in psutil.Process(job.pid).children(recursive=True):
        with suppress(psutil.Error):
            if f"MapWorker(MapBatches(BatchPredictor)){method}" in " ".join(process.cmdline()):
                yield process


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra ray")
def test_a_job_that_loses_a_worker_gives_every_row_once(tmp_path):
    model, rows, found = tmp_path / "model", tmp_path / "rows.parquet", tmp_path / "found"
    random_model("ner")[0].save_pretrained(model)
    parquet.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), rows)
    command = [sys.executable, ROOT / "examples/ray_corpus.py", model, rows, found, "--workers=2", "--batch-rows=10"]
    with subprocess.Popen(command, env=os.environ | {"RAY_ADDRESS": "local"}) as job:
        try:
            while not (any(found.glob("*.parquet")) and (busy := list(workers_of(job, ".submit")))):
                assert job.poll() is None, "the job ended before a worker could be killed"
                time.sleep(0.05)
            assert len(list(workers_of(job))) == 2
            busy[0].kill()
            assert job.wait() == 0
        finally:
            job.terminate()
    table = parquet.read_table(found).sort_by("id")
    assert table["id"].to_pylist() == list(range(len(TEXTS)))
    assert table["entities"].to_pylist() == nearly(asp_hf.pipeline(model)(TEXTS))
