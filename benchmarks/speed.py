"""Time the bundled models from text to result, beside their own stepwise loop and a plain tagger.

    python benchmarks/speed.py data --plot docs/images/speed.png

Compare figures within one run only, made on a quiet machine. Peak memory is read from Linux's /proc.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from transformers import pipeline

from asp_hf import ASPForStructuredPrediction
from asp_hf.formats import read_documents

TAGGER = "dslim/bert-base-NER"


@dataclass
class Timing:
    name: str
    batch_size: int
    seconds: float
    megabytes: float
    results: list[Any]
    passes: float | None = None

    @property
    def rate(self) -> float:
        return len(self.results) / self.seconds

    def row(self) -> str:
        passes = "" if self.passes is None else f"{self.passes:.2f}"
        figures = f"{self.seconds:.1f} | {self.rate:.2f} | {passes} | {self.megabytes:.0f}"
        return f"| {self.name} | {self.batch_size} | {figures} |"


def measure(name: str, find: Callable[..., list[Any]], inputs: Sequence[Any], batch_size: int) -> Timing:
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    start = time.perf_counter()
    results = find(list(inputs), batch_size=batch_size)
    seconds = time.perf_counter() - start
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return Timing(name, batch_size, seconds, peak / 1024, results)


def measure_asp(name: str, find: Any, inputs: Sequence[Any], batch_size: int, **options: Any) -> Timing:
    """Also count how often the decoder runs over a window, for each time that the encoder does."""
    rows = {"encoder": 0, "decoder": 0}

    def count(stack: str, module: Any, arguments: Any, output: Any) -> None:
        rows[stack] += len(output.last_hidden_state)

    find("A first call warms the caches.", **options)
    hooks = [getattr(find.model.backbone, stack).register_forward_hook(partial(count, stack)) for stack in rows]
    timing = measure(name, partial(find, **options), inputs, batch_size)
    for hook in hooks:
        hook.remove()
    timing.passes = rows["decoder"] / rows["encoder"]
    return timing


def without_scores(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_scores(item) for key, item in value.items() if key != "score"}
    return list(map(without_scores, value)) if isinstance(value, list) else value


def against_stepwise(name: str, find: Any, inputs: Sequence[Any], drafted: Timing) -> Timing:
    stepwise = measure_asp(name, find, inputs, drafted.batch_size, decoding="stepwise")
    pairs = zip(without_scores(stepwise.results), without_scores(drafted.results), strict=True)
    stepwise.name += f" ({differing} results differ)" if (differing := sum(a != b for a, b in pairs)) else ""
    return stepwise


def relations(texts: Sequence[str], batch_sizes: Sequence[int]) -> Iterator[Timing]:
    find = pipeline("asp-ere")
    stock = ASPForStructuredPrediction(find.model.config).eval()  # Built anew, it has the library's own modules.
    stock.load_state_dict(find.model.state_dict())
    force = pipeline("asp-ere", model=stock, processor=find.processor)
    for batch_size in batch_sizes:
        yield (drafted := measure_asp("ere, drafted", find, texts, batch_size))
        # With its own spans given back, the model makes exactly one uncached pass, and still types and links them.
        given = [{"text": text, "entities": r["entities"]} for text, r in zip(texts, drafted.results, strict=True)]
        yield measure_asp("ere, teacher-forced", force, given, batch_size)
        yield against_stepwise("ere, stepwise", find, texts, drafted)


def entities(texts: Sequence[str], batch_sizes: Sequence[int]) -> Iterator[Timing]:
    find, tagger = pipeline("asp-ner"), pipeline("ner", model=TAGGER, aggregation_strategy="simple")
    tagger("A first call warms the caches.")
    for batch_size in batch_sizes:
        yield measure_asp("ner, drafted", find, texts, batch_size)
        yield measure(TAGGER, tagger, texts, batch_size)


def coreference(texts: Sequence[str]) -> Iterator[Timing]:
    find, words = pipeline("asp-coref"), " ".join(texts).split()
    for count in (3_000, 30_000):
        yield measure_asp(f"coref, {count:,} words", find, [" ".join(words[:count])], 16)
    yield (drafted := measure_asp("coref, one document, drafted", find, texts[:1], 16))
    yield against_stepwise("coref, one document, stepwise", find, texts[:1], drafted)


def plot(timings: Sequence[Timing], path: Path) -> None:
    sentences = [timing for timing in timings if not timing.name.startswith("coref")]
    batch_sizes = sorted({timing.batch_size for timing in sentences})
    figure = Figure(figsize=(4 * len(batch_sizes) + 1, 2.6), layout="constrained")
    panels = figure.subplots(1, len(batch_sizes), sharex=True, sharey=True, squeeze=False)[0]
    for axes, batch_size in zip(panels, batch_sizes, strict=True):
        shown = [timing for timing in reversed(sentences) if timing.batch_size == batch_size]
        colours = ["#2a6fb0" if "drafted" in timing.name else "#a8b0b8" for timing in shown]
        bars = axes.barh([timing.name for timing in shown], [timing.rate for timing in shown], color=colours)
        axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set(title=f"Batch size {batch_size}", xlabel="Sentences a second", xmargin=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds conll04 and litbank")
    parser.add_argument("--tasks", nargs="+", choices=("coref", "ere", "ner"), default=("coref", "ere", "ner"))
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=(1, 16))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth sentence")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    sentences = [d.text for d in read_documents(arguments.data / "conll04" / "test.json")][:: arguments.every]
    books = [
        d.text for split in ("test", "dev") for d in read_documents(arguments.data / f"litbank/coref/{split}.conll")
    ]
    runs = {
        "coref": coreference(books),
        "ere": relations(sentences, arguments.batch_sizes),
        "ner": entities(sentences, arguments.batch_sizes),
    }
    print(f"| Method | Batch | Seconds | Inputs a second | Passes a window | Peak MB |\n|---|{'---:|' * 5}")
    timings = []
    for timing in chain(*(runs[task] for task in arguments.tasks)):
        print(timing.row(), flush=True)
        timings.append(timing)
    if arguments.plot:
        plot(timings, arguments.plot)


if __name__ == "__main__":
    main()
