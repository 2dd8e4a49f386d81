"""Map other corpora to CoNLL-03's four labels, and write the files that the recipe adds to it."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from asp_hf import Document
from asp_hf.formats import read_documents, write_documents

# Types that are absent here are common nouns, such as disciplines and enzymes, which CoNLL-03 leaves unlabelled.
CROSSNER = {
    **dict.fromkeys(["person", "writer", "politician", "scientist"], "PER"),
    **dict.fromkeys(["organisation", "university", "politicalparty", "magazine", "academicjournal"], "ORG"),
    **dict.fromkeys(["location", "country", "astronomicalobject"], "LOC"),
    **dict.fromkeys(["misc", "event", "election", "award", "book", "poem", "theory"], "MISC"),
}
EWT = {
    name + kind: "MISC" if kind else name for name in ("PER", "ORG", "LOC", "MISC") for kind in ("", "deriv", "part")
}
WNUT = {"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC"} | dict.fromkeys(
    ["product", "creative-work"], "MISC"
)


def relabel(documents: Iterable[Document], labels: Mapping[str, str]) -> Iterator[Document]:
    for document in documents:
        entities = [replace(span, type=labels[span.type]) for span in document.entities if span.type in labels]
        yield replace(document, entities=entities)


def beyond_newswire(data: Path) -> Iterator[Document]:
    for domain in ("literature", "politics", "science"):
        yield from relabel(read_documents(data / "crossner" / domain / "train.txt"), CROSSNER)
    web = read_documents(data / "ewt_nner" / "train.conll", columns="word,ner,_")
    yield from relabel(islice(web, 0, None, 5), EWT)
    # Links and user names cost many pieces, and WNUT leaves the names unlabelled.
    posts = read_documents(data / "wnut17" / "train.conll")
    yield from relabel((post for post in posts if "http" not in post.text and "@" not in post.text), WNUT)


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    write_documents(beyond_newswire(data), output / "ner-extra.jsonl")
    write_documents(islice(read_documents(data / "conll03" / "eng.testa"), 0, None, 4), output / "ner-dev.jsonl")
