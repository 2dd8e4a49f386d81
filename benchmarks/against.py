"""Time one model under this code and under another checkout's, and count their tensor operations.

    git worktree add ../earlier COMMIT
    python benchmarks/against.py ../earlier ../earlier/asp_hf/pretrained/ner data/conll04/test.json

Each runs in a process of its own. They take turns on the same texts, so that a busy neighbour slows both alike.
"""

import argparse
import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

_TEXTS_A_TURN = {1: 12, 16: 144}
_find: Any = None


def start(checkout: Path, model: str) -> None:
    global _find
    sys.path.insert(0, str(checkout.resolve()))
    from transformers import pipeline

    import asp_hf

    _find = pipeline(f"asp-{asp_hf.ASPConfig.from_pretrained(model).task}", model=model)
    _find("A first call warms the caches.")


def timed(texts: list[str], batch_size: int) -> tuple[float, list[Any]]:
    """The seconds, and the results without their scores."""
    begun = time.perf_counter()
    results = _find(texts, batch_size=batch_size)
    return time.perf_counter() - begun, json.loads(json.dumps(results), object_hook=lambda part: part | {"score": 0})


def operations(texts: list[str]) -> tuple[float, float]:
    """For each call at batch 1: all that the profiler lists, and those that no other operation called."""
    import torch

    with torch.profiler.profile() as profiler:
        _find(texts, batch_size=1)
    events = [event for event in profiler.events() if "::" in event.name]
    return len(events) / len(texts), sum(event.cpu_parent is None for event in events) / len(texts)


def compare(sides: list[ProcessPoolExecutor], texts: list[str], batch_size: int, rounds: int) -> None:
    seconds, differing, size = [0.0, 0.0], 0, _TEXTS_A_TURN[batch_size]
    for first in [*range(0, len(texts), size)] * rounds:
        turns = [side.submit(timed, texts[first : first + size], batch_size).result() for side in sides]
        seconds = [total + more for total, (more, _) in zip(seconds, turns, strict=True)]
        differing += sum(a != b for a, b in zip(*(found for _, found in turns), strict=True))
    earlier, now = (1000 * total / len(texts) / rounds for total in seconds)
    print(f"Batch {batch_size}: {earlier:.1f} -> {now:.1f} ms a text, {earlier / now:.2f} times; {differing} differ")


def main() -> None:
    from asp_hf.formats import read_documents

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("model", help="a folder that both can load")
    parser.add_argument("file")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    texts = [document.text for document in read_documents(arguments.file)]
    checkouts = arguments.checkout, Path(__file__).parents[1]
    sides = [ProcessPoolExecutor(1, get_context("spawn"), start, (path, arguments.model)) for path in checkouts]
    for batch_size in _TEXTS_A_TURN:
        compare(sides, texts, batch_size, arguments.rounds)
    earlier, now = (side.submit(operations, texts[:40]).result() for side in sides)
    print(f"Operations: {earlier[0]:.0f} -> {now[0]:.0f}; called from Python: {earlier[1]:.0f} -> {now[1]:.0f}")


if __name__ == "__main__":
    main()
