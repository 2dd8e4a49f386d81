"""Write copies of CoNLL04's sentences with other entities in them, so that relations cannot be learnt from names."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from asp_hf import Document, Span
from asp_hf.formats import read_documents, write_documents

COPIES = 3
Role = tuple[str | None, frozenset[tuple[str, bool]]]


def role(document: Document, entity: int) -> Role:
    """An entity's type, and the ends of the relations that it takes: a state stands in for a state, not for a town."""
    links = (link for link in document.relations if entity in (link.head, link.tail))
    return document.entities[entity].type, frozenset((link.type, link.head == entity) for link in links)


def swap(documents: Sequence[Document], random: Random) -> Iterator[Document]:
    """Replace half the entities with others in the same role. `Other` mixes dates, amounts and more, so it stays."""
    pool = defaultdict(list)
    for document in documents:
        for entity, span in enumerate(document.entities):
            pool[role(document, entity)].append(document.text_of(span))
    for document in list(documents) * COPIES:
        new_names = {
            document.text_of(span): random.choice(pool[role(document, entity)])
            for entity, span in enumerate(document.entities)
            if span.type != "Other" and random.random() < 0.5
        }
        yield rename(document, new_names)


def rename(document: Document, new_names: dict[str, str]) -> Document:
    text, copied, moved = "", 0, {}
    for span in sorted(document.entities, key=lambda span: span.start):
        text += document.text[copied : span.start]
        name = new_names.get(document.text_of(span), document.text_of(span))
        moved[span] = Span(len(text), len(text) + len(name), span.type)
        text, copied = text + name, span.end
    renamed = Document.from_words([(text + document.text[copied:]).split(" ")])
    return replace(renamed, entities=[moved[span] for span in document.entities], relations=document.relations)


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    train, dev = (list(read_documents(data / "conll04" / f"{split}.json")) for split in ("train", "dev"))
    write_documents(swap(train, Random(0)), output / "conll04-swapped.jsonl")
    write_documents(swap(train + dev, Random(1)), output / "conll04-swapped-with-dev.jsonl")
