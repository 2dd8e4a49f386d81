"""Map other corpora to CoNLL-03's four labels, and write the files that the recipes add to it."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random

from asp_hf import Document, Span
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
NAME = re.compile(r"\b[A-Z][A-Za-z]{4,}\b")


def relabel(documents: Iterable[Document], labels: Mapping[str, str]) -> Iterator[Document]:
    for document in documents:
        entities = [replace(span, type=labels[span.type]) for span in document.entities if span.type in labels]
        yield replace(document, entities=entities)


def wikipedia(data: Path, split: str) -> Iterator[Document]:
    for domain in ("literature", "politics", "science"):
        yield from relabel(read_documents(data / "crossner" / domain / f"{split}.txt"), CROSSNER)


def web(data: Path, split: str) -> Iterator[Document]:
    return relabel(read_documents(data / "ewt_nner" / f"{split}.conll", columns="word,ner,_"), EWT)


def posts(data: Path) -> Iterator[Document]:
    """Links and user names cost many pieces, and WNUT leaves the names unlabelled."""
    documents = read_documents(data / "wnut17" / "train.conll")
    return relabel((post for post in documents if "http" not in post.text and "@" not in post.text), WNUT)


def hold_out(documents: Iterable[Document], every: int) -> tuple[list[Document], list[Document]]:
    kept = list(documents)
    held = kept[::every]
    del kept[::every]
    return kept, held


def passages(sentences: Iterable[Document]) -> Iterator[Document]:
    """Join neighbours, because batches of lone sentences are small, and their noise drowns the rest."""
    stream = iter(sentences)
    for size in cycle((1, 4, 10)):
        if not (parts := list(islice(stream, size))):
            return
        joined = Document.from_words([list(map(part.text_of, part.words)) for part in parts])
        entities = [
            Span(place.start + span.start, place.start + span.end, span.type)
            for part, place in zip(parts, joined.sentences, strict=True)
            for span in part.entities
        ]
        yield replace(joined, entities=entities)


def disguise(documents: Sequence[Document], random: Random) -> Iterator[Document]:
    """Give half the names of each document the beginning of another, so that only their context tells what they are."""
    common = {word for document in documents for word in document.text.split() if word.islower()}

    def names(document: Document) -> list[str]:
        spans = (document.text_of(span) for span in document.entities if span.type != "MISC")
        return sorted({name.lower() for span in spans for name in NAME.findall(span)} - common)

    pool = sorted({name for document in documents for name in names(document)})
    for document in documents:
        chosen = [name for name in names(document) if random.random() < 0.5]
        yield rename(document, {name: random.choice(pool)[:3] + name[3:] for name in chosen})


def rename(document: Document, new_names: Mapping[str, str]) -> Document:
    """A new name is as long as the old, so offsets stay."""

    def new(match: re.Match[str]) -> str:
        if (name := new_names.get(match[0].lower())) is None:
            return match[0]
        return name.upper() if match[0].isupper() else name.title()

    return replace(document, text=NAME.sub(new, document.text))


def recipe_files(data: Path) -> dict[str, Iterable[Document]]:
    news, news_dev = hold_out(read_documents(data / "conll03" / "eng.testa"), 4)
    articles, articles_dev = hold_out(wikipedia(data, "dev"), 5)
    pages = islice(passages(web(data, "train")), 0, None, 5)
    return {
        "ner-extra": chain(wikipedia(data, "train"), islice(web(data, "train"), 0, None, 5), posts(data)),
        "ner-more": chain(news, passages(articles), pages, passages(posts(data))),
        "ner-disguised": disguise(list(read_documents(data / "conll03" / "eng.train")), Random(0)),
        "ner-dev": news_dev,
        "ner-dev-other": chain(articles_dev, islice(web(data, "dev"), 0, None, 3)),
    }


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    for name, documents in recipe_files(data).items():
        write_documents(documents, output / f"{name}.jsonl")
