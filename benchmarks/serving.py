"""The memory of a long run, and the server's throughput. Use Linux.

python benchmarks/serving.py memory [MODEL]      the peaks of `predict` on 10,000 and on 100,000 rows of Parquet
python benchmarks/serving.py server MODEL FILE   16 clients against one call of the pipeline, on 320 sentences

Without a model, `memory` makes a tiny one with random weights.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from multiprocessing import Process
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import pyarrow as pa
from pyarrow import parquet

import asp_hf
from asp_hf.formats import read_documents

COMMAND = [sys.executable, "-m", "asp_hf"]
CLIENTS, SENTENCES = 16, 320


def memory(model: str | None = None) -> None:
    with TemporaryDirectory() as folder:
        if not model:  # In a process of its own, since a child's peak is never below that of its parent.
            (maker := Process(target=_save_tiny_model, args=[model := f"{folder}/model"])).start()
            maker.join()
        few, many = (_peak(model, count, Path(folder)) for count in (10_000, 100_000))
    print(f"ratio: {many / few:.2f}")


def _save_tiny_model(folder: str) -> None:
    from transformers import AutoTokenizer, T5Config, T5Model, set_seed

    set_seed(0)
    backbone = T5Model(T5Config(d_model=16, d_kv=8, d_ff=16, num_heads=1, num_layers=1))
    labels: dict[str, Any] = {"task": "ner", "entity_labels": ["PER"]}
    model = asp_hf.ASPForStructuredPrediction.from_backbone(backbone, head_size=8, **labels)
    model.processor = asp_hf.ASPProcessor(AutoTokenizer.from_pretrained("google/flan-t5-small"), **labels)
    model.save_pretrained(folder)


def _peak(model: str, count: int, folder: Path) -> float:
    rows, found = folder / f"rows-{count}.parquet", folder / f"found-{count}.parquet"
    texts = [f"Ana left {number}." for number in range(count)]
    parquet.write_table(pa.table({"id": range(count), "text": texts}), rows)
    run = subprocess.Popen([*COMMAND, "predict", model, rows, "--output", found, "--batch-size", "64"])
    _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    assert parquet.read_table(found, columns=["text"])["text"].to_pylist() == texts
    print(
        f"{count:,} rows: {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU", flush=True
    )
    return usage.ru_maxrss


def server(model: str, path: str) -> None:
    """Time on the clock means something on a quiet machine only. CPU time leaves out the waits between batches."""
    sentences = [each.text_of(span) for each in read_documents(path) for span in each.sentences]
    texts, find = Random(0).sample(sentences, SENTENCES), asp_hf.pipeline(model)
    find(texts[:CLIENTS])
    expected, alone = _timed(psutil.Process(), lambda: find(texts))
    with subprocess.Popen([*COMMAND, "serve", model, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(line.rpartition(":")[2]) for line in process.stderr or () if line.startswith("Serving"))
            with ThreadPoolExecutor(CLIENTS) as clients:
                ports = [port] * SENTENCES
                list(clients.map(_ask, ports, texts[:CLIENTS]))
                found, served = _timed(psutil.Process(process.pid), lambda: list(clients.map(_ask, ports, texts)))
        finally:
            process.terminate()
    for clock, mine in alone.items():
        print(f"{clock}: pipeline {mine:.1f} s, server {served[clock]:.1f} s, throughput {mine / served[clock]:.0%}")
    same = sum(_without_scores(a) == _without_scores(b) for a, b in zip(found, expected, strict=True))
    print(f"same results: {same} of {SENTENCES}")


def _timed(process: psutil.Process, work: Any) -> tuple[Any, dict[str, float]]:
    clock, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
    return work(), {"clock": time.perf_counter() - clock, "CPU": sum(process.cpu_times()[:2]) - cpu}


def _ask(port: int, text: str) -> Any:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/", json.dumps({"inputs": text}), {"Content-Type": "application/json"})
    return json.load(connection.getresponse())


def _without_scores(result: Any) -> Any:
    """Their last digits depend on what else is in a batch."""
    return json.loads(json.dumps(result), parse_float=lambda _: None)


if __name__ == "__main__":
    jobs: dict[str, Any] = {"memory": memory, "server": server}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
