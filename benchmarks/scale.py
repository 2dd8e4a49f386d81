"""Time and memory as the input grows, and the bundled models' relative speed. Use a quiet machine, and Linux.

python benchmarks/scale.py novel NOVEL.txt      coreference on a tenth of a book and on all of it, and its cast
python benchmarks/scale.py graph FILE           a graph of a tenth of the documents, and of all
python benchmarks/scale.py models FILE          each bundled model on the first 32 documents
python benchmarks/scale.py memory MODEL         the peak of loading it, and what it then holds
"""

import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import regex

import asp_hf
from asp_hf.checkpoints.catalogue import CATALOGUE
from asp_hf.formats import read_documents


def timed(name: str, work: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    result = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {time.perf_counter() - start:.2f} s; the process has peaked at {peak:.0f} MB", flush=True)
    return result


def novel(path: str) -> None:
    """For the commonest names, the share of their mentions that the one cluster with most of them has."""
    text, coref = Path(path).read_text(encoding="utf-8-sig"), asp_hf.pipeline("coref")
    for part in (text[: len(text) // 10], text):
        found = timed(f"{len(part.split()):,} words", partial(coref, {"text": part, "scheme": "litbank"}))
    homes: dict[str, Counter[int]] = {}
    for number, cluster in enumerate(found["clusters"]):
        for words in (" ".join(mention["word"].split()) for mention in cluster):
            if regex.fullmatch(r"(\p{Lu}\p{Ll}+\.? ?){1,3}", words) and not regex.search(rf"\b{words.lower()}\b", text):
                homes.setdefault(words, Counter())[number] += 1
    for name, counts in sorted(homes.items(), key=lambda item: -item[1].total())[:15]:
        number, most = counts.most_common(1)[0]
        print(f"{name}: {most} of {counts.total()} in the cluster of {found['names'][number]}")


def graph(path: str) -> None:
    documents, models = list(read_documents(path)), {"model": asp_hf.load("ere")[0], "coref": asp_hf.load("coref")[0]}
    asp_hf.build_graph(documents[:2], **models)
    for part in (documents[::10], documents):
        words = sum(len(document.text.split()) for document in part)
        print(timed(f"{len(part)} documents, {words:,} words", partial(asp_hf.build_graph, part, **models)))


def models(path: str) -> None:
    texts = [document.text for document in read_documents(path)][:32]
    for name, model in CATALOGUE.items():
        labels = {"labels": ["person", "organization", "location"]} if model.task == "asp-extract" else {}
        find = asp_hf.pipeline(name, **labels)
        find("A first call warms the caches.")
        timed(name, partial(find, texts))


def memory(name: str) -> None:
    def report(moment: str) -> None:
        status = dict(regex.findall(r"(VmHWM|VmRSS):\s*(\d+)", Path("/proc/self/status").read_text()))
        print(f"{moment}: peak {int(status['VmHWM']) // 1024} MB, held {int(status['VmRSS']) // 1024} MB")

    load = asp_hf.pipeline
    report("Imported")
    find = load(name)
    report(f"Loaded {sum(weight.nbytes for weight in find.model.parameters()) // 2**20} MB of weights")
    find("Ana moved to Oslo.")
    report("Called")


if __name__ == "__main__":
    {"novel": novel, "graph": graph, "models": models, "memory": memory}[sys.argv[1]](sys.argv[2])
