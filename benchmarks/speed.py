"""Time the bundled models from text to result, beside their own stepwise loop and a plain tagger.

    python benchmarks/speed.py data --plot docs/images/speed.png
    python benchmarks/speed.py data --device cuda --batch-sizes 1 32 256

Compare figures within one run only, made on a quiet machine. The methods of one task take turns on the same texts, and
every method gets them sorted by length. On a CPU, peak memory is that of the process, read from Linux's /proc.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from transformers import pipeline

import asp_hf
from asp_hf.formats import read_documents

TAGGER = "dslim/bert-base-NER"
LABELS = {"labels": ["person", "organization", "location"], "relations": ["works for", "lives in", "located in"]}
_LEAST_TURN = 16  # Texts; or one batch, if that is more.

Method = Callable[..., list[Any]]


@dataclass
class Timing:
    name: str
    batch_size: int
    seconds: float = 0.0
    megabytes: float = 0.0
    results: list[Any] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.results) / self.seconds

    def row(self) -> str:
        return f"| {self.name} | {self.batch_size} | {self.seconds:.1f} | {self.rate:.2f} | {self.megabytes:.0f} |"

    def add(self, method: Method, inputs: Sequence[Any], device: torch.device) -> None:
        """Results are plain values, so a call has ended on the device too when it returns."""
        peak_megabytes(device)
        start = time.perf_counter()
        self.results += method(list(inputs), batch_size=self.batch_size)
        self.seconds += time.perf_counter() - start
        self.megabytes = max(self.megabytes, peak_megabytes(device))


def peak_megabytes(device: torch.device) -> float:
    """Since the last call."""
    if device.type == "cuda":
        peak = torch.cuda.max_memory_allocated(device)
        torch.cuda.reset_peak_memory_stats(device)
        return peak / 2**20
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    Path("/proc/self/clear_refs").write_text("5")
    return peak / 2**10


def race(methods: Mapping[str, Method], texts: Sequence[str], batch_size: int, device: torch.device) -> list[Timing]:
    timings, turn = [Timing(name, batch_size) for name in methods], max(batch_size, _LEAST_TURN)
    for method in methods.values():
        method(["A first call warms the caches."])
    for first in range(0, len(texts), turn):
        for timing, method in zip(timings, methods.values(), strict=True):
            timing.add(method, texts[first : first + turn], device)
    for timing in (timing for timing in timings if "stepwise" in timing.name):
        pairs = zip(without_scores(timing.results), without_scores(timings[0].results), strict=True)
        timing.name += f" ({differing} results differ)" if (differing := sum(a != b for a, b in pairs)) else ""
    return timings


def without_scores(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_scores(item) for key, item in value.items() if key != "score"}
    return list(map(without_scores, value)) if isinstance(value, list) else value


def methods_of(task: str, device: torch.device) -> dict[str, Method]:
    find = asp_hf.pipeline(task, device=device, **LABELS | {"verify": False} if task == "open" else {})
    methods: dict[str, Method] = {task: find}
    if task in ("ner", "open"):
        methods[f"{task}, fast"] = partial(find, precision="fast")
    else:
        methods[f"{task}, stepwise"] = partial(find, decoding="stepwise")
    if task == "ner":
        methods[TAGGER] = pipeline("ner", model=TAGGER, aggregation_strategy="simple", device=device)
    return methods


def on_sentences(task: str, texts: Sequence[str], batch_sizes: Sequence[int], device: torch.device) -> Iterator[Timing]:
    methods = methods_of(task, device)
    for batch_size in batch_sizes:
        yield from race(methods, sorted(texts, key=len), batch_size, device)


def on_books(texts: Sequence[str], device: torch.device) -> Iterator[Timing]:
    methods, words = methods_of("coref", device), " ".join(texts).split()
    yield from race({f"{name}, one document": method for name, method in methods.items()}, texts[:1], 16, device)
    for count in (3_000, 30_000):
        yield from race({f"coref, {count:,} words": methods["coref"]}, [" ".join(words[:count])], 16, device)


def plot(timings: Sequence[Timing], path: Path) -> None:
    from matplotlib.figure import Figure

    sentences = [timing for timing in timings if not timing.name.startswith("coref")]
    batch_sizes = sorted({timing.batch_size for timing in sentences})
    figure = Figure(figsize=(4 * len(batch_sizes) + 1, 3), layout="constrained")
    panels = figure.subplots(1, len(batch_sizes), sharex=True, sharey=True, squeeze=False)[0]
    for axes, batch_size in zip(panels, batch_sizes, strict=True):
        shown = [timing for timing in reversed(sentences) if timing.batch_size == batch_size]
        colours = ["#a8b0b8" if timing.name == TAGGER or "stepwise" in timing.name else "#2a6fb0" for timing in shown]
        bars = axes.barh([timing.name for timing in shown], [timing.rate for timing in shown], color=colours)
        axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set(title=f"Batch size {batch_size}", xlabel="Sentences a second", xmargin=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main() -> None:
    tasks = ("coref", "ner", "ere", "open")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds conll04 and litbank")
    parser.add_argument("--tasks", nargs="+", choices=tasks, default=tasks)
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=(1, 16))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth sentence")
    parser.add_argument("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    data, device = arguments.data, arguments.device
    sentences = [document.text for document in read_documents(data / "conll04" / "test.json")][:: arguments.every]
    books = [d.text for split in ("test", "dev") for d in read_documents(data / f"litbank/coref/{split}.conll")]
    runs = (
        on_books(books, device) if task == "coref" else on_sentences(task, sentences, arguments.batch_sizes, device)
        for task in arguments.tasks
    )
    print(f"| Method | Batch | Seconds | Inputs a second | Peak MB |\n|---|{'---:|' * 4}")
    timings = []
    for timing in chain.from_iterable(runs):
        print(timing.row(), flush=True)
        timings.append(timing)
    if arguments.plot:
        plot(timings, arguments.plot)


if __name__ == "__main__":
    main()
