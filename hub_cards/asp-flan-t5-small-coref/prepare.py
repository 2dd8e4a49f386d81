"""Mark each corpus with its annotation scheme, and write the files that the recipe trains on."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from asp_hf import Document, Span
from asp_hf.formats import read_documents, write_documents


def litbank(data: Path, split: str) -> Iterator[Document]:
    for document in read_documents(data / "litbank" / "coref" / f"{split}.conll"):
        yield replace(document, scheme="litbank")


def ontogum(data: Path, split: str) -> Iterator[Document]:
    for document in read_documents(data / "gum" / "ontogum_open" / f"{split}.conllu"):
        yield replace(document, scheme="ontonotes")


def with_singletons(document: Document, data: Path) -> Document:
    """Add the mentions that only GUM's own scheme marks, each as a cluster of its own.

    Left to right, the decoder cannot know whether a phrase will be mentioned again. So it learns to find every mention,
    and the linker decides which of them matter.
    """
    (full,) = read_documents(data / "gum" / "gum_open" / "train" / f"{document.id}.conll")
    pairs = list(zip(full.words, document.words, strict=True))
    starts, ends = {old.start: new.start for old, new in pairs}, {old.end: new.end for old, new in pairs}
    mentions = {Span(starts[mention.start], ends[mention.end]) for mention in full.mentions}
    known = {Span(mention.start, mention.end) for mention in document.mentions}
    singletons = sorted(mentions - known, key=lambda span: (span.start, span.end))
    return replace(document, clusters=document.clusters + [[span] for span in singletons])


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    write_documents(litbank(data, "train"), output / "coref-litbank.jsonl")
    write_documents((with_singletons(d, data) for d in ontogum(data, "train")), output / "coref-ontogum.jsonl")
    dev = chain(islice(litbank(data, "dev"), 0, None, 3), islice(ontogum(data, "dev"), 0, None, 3))
    write_documents(dev, output / "coref-dev.jsonl")
