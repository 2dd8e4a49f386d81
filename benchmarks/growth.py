"""What a growing graph costs, in seconds of CPU time.

python benchmarks/growth.py update FILE...      1,010 documents at once, and the last 10 added to a kept graph's file
python benchmarks/growth.py names               joining 10,000 and 100,000 made-up names, without the models
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import asp_hf
from asp_hf.formats import read_documents
from asp_hf.graph.assembly import assemble
from asp_hf.graph.findings import Findings
from asp_hf.graph.identities import identify
from asp_hf.graph.records import contents_of
from asp_hf.processing.english_linking import link_by_name
from asp_hf.processing.sentences import Sentences

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
SURNAMES = ["Wang", "Smith", "Garcia", "Kim", "Olsen", "Nair", "Haddad", "Silva", "Novak", "Okafor"]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def update(*paths: str) -> None:
    """With the small `ere`, beside which the bookkeeping weighs more than beside `open`."""
    documents = chain.from_iterable(map(read_documents, paths))
    texts = list(islice(dict.fromkeys(document.text for document in documents), 1010))
    build = partial(asp_hf.build_graph, model=asp_hf.load("ere")[0], coref=asp_hf.load("coref")[0], progress=False)
    build("A first call warms the caches.")
    whole, graph = timed(partial(build, texts))
    with TemporaryDirectory() as folder:
        path = Path(folder, "graph.json")
        asp_hf.write_graph(asp_hf.remove_documents(graph, range(len(texts))[-10:]), path)
        added, _ = timed(lambda: asp_hf.write_graph(build(texts, into=asp_hf.read_graph(path)), path))
    print(f"{len(texts):,} documents: {whole:.1f} s; adding the last 10: {added:.1f} s, or {added / whole:.1%}")


def made_up(count: int, per_document: int) -> Iterator[asp_hf.Document]:
    """Four in five are full names, nearly all different, and the others a title and one of the ten surnames."""
    random = Random(count + per_document)
    for _ in range(count // per_document):
        sentences, spans, start = [], [], 0
        for _ in range(per_document):
            first = "".join(random.choices(SYLLABLES, k=4)).title() if random.random() < 0.8 else "Dr."
            name = f"{first} {random.choice(SURNAMES)}"
            spans.append(asp_hf.Span(start, start + len(name), "person", 1.0))
            sentences.append(f"{name} spoke. ")
            start += len(sentences[-1])
        yield asp_hf.Document("".join(sentences), entities=spans)


def as_graph(documents: list[asp_hf.Document]) -> None:
    records: list[Any] = []
    for number, document in enumerate(documents):
        sentences = Sentences(document)
        findings = Findings(document, sentences, identify(document, sentences, None))
        records.append({"id": number, "file": None, **contents_of(findings, set())})
    assemble(records, {})


def as_clusters(documents: list[asp_hf.Document]) -> None:
    for document in documents:
        link_by_name(document, document.entities, ([(n, 1.0)] for n in range(len(document.entities))), None)


def names() -> None:
    ways = [("A graph of documents of 50 names", as_graph, 50), ("A graph of one document", as_graph, None)]
    for title, join, size in [*ways, ("Coreference in one document", as_clusters, None)]:
        few, many = (timed(partial(join, list(made_up(count, size or count))))[0] for count in (10_000, 100_000))
        print(f"{title}: {few:.1f} s and {many:.1f} s, {many / few:.1f} times as long", flush=True)


if __name__ == "__main__":
    {"update": update, "names": names}[sys.argv[1]](*sys.argv[2:])
