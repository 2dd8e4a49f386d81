"""Mark LitBank and OntoGUM with their annotation schemes, and write the files that the coreference recipes train on."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from asp_hf import Document, Span
from asp_hf.formats import read_documents
from hub_cards.sources.command import Files, command_line, run
from hub_cards.sources.editing import excerpt, excerpts
from hub_cards.sources.repositories import Cache, Repository, parse

GUM = Repository("amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316")
COPIES = 6


def litbank(data: Path, split: str) -> Iterator[Document]:
    for document in read_documents(data / "litbank" / "coref" / f"{split}.conll"):
        yield replace(document, scheme="litbank")


def ontogum(data: Path, split: str) -> Iterator[Document]:
    for document in read_documents(data / "gum" / "ontogum_open" / f"{split}.conllu"):
        yield replace(document, scheme="ontonotes")


def gum_training_set(data: Path, cache: Cache) -> Iterator[Document]:
    """The six genres among the corpora, and three more whose texts are openly licensed too."""
    for document in ontogum(data, "train"):
        (full,) = read_documents(data / "gum" / "gum_open" / "train" / f"{document.id}.conll")
        yield with_singletons(document, full)
    _, training = cache.text(GUM, "splits.md").split("## train")
    for name in re.findall(r"GUM_(?:speech|textbook|vlog)_\w+", training):
        (document,) = parse(cache.text(GUM, f"coref/ontogum/conllu/{name}.conllu"), "conllu")
        (full,) = parse(cache.text(GUM, f"coref/gum/conll/{name}.conll"), "conll2012")
        yield with_singletons(replace(document, scheme="ontonotes"), full)


def with_singletons(document: Document, full: Document) -> Document:
    """Add the mentions that only GUM's own scheme marks, which `full` has, each as a cluster of its own.

    Left to right, the decoder cannot know whether a phrase will be mentioned again. So it learns to find every mention,
    and the linker decides which of them matter.
    """
    pairs = list(zip(full.words, document.words, strict=True))
    starts, ends = {old.start: new.start for old, new in pairs}, {old.end: new.end for old, new in pairs}
    mentions = {Span(starts[mention.start], ends[mention.end]) for mention in full.mentions}
    known = {Span(mention.start, mention.end) for mention in document.mentions}
    singletons = sorted(mentions - known, key=lambda span: (span.start, span.end))
    return replace(document, clusters=document.clusters + [[span] for span in singletons])


def shifted(documents: Iterable[Document], random: Random) -> Iterator[Document]:
    """Each document without up to 15 of its first sentences, so that its windows are cut elsewhere."""
    for document in documents:
        count = len(document.sentences)
        yield excerpt(document, random.randrange(min(16, count)), count)


def files(data: Path, cache: Cache) -> Files:
    documents, random = [*litbank(data, "train"), *gum_training_set(data, cache)], Random(0)
    for copy in range(COPIES):
        short = excerpts(documents, (1, 2, 2, 3, 4, 6), 0.03, random)  # Users also give a sentence or two.
        yield f"coref-{copy}", chain(shifted(documents, random) if copy else documents, short)
    yield "coref-dev", chain(litbank(data, "dev"), ontogum(data, "dev"))


if __name__ == "__main__":
    run(command_line(__doc__), files)
