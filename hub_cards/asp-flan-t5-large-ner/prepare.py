"""Map other corpora to CoNLL-03's four labels, and write the files that the recipes add to it."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from asp_hf import Document
from asp_hf.formats import read_documents
from hub_cards.sources.command import Files, command_line, run
from hub_cards.sources.editing import excerpts, join, recase, relabel
from hub_cards.sources.forms import forms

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
FORMS = {"person": "PER", "company": "ORG", "city": "LOC", "country": "LOC"}
NAME = re.compile(r"\b[A-Z][A-Za-z]{4,}\b")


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
        yield join(parts)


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


def short_news(news: Sequence[Document], random: Random) -> Iterator[Document]:
    """Sentences without their article, some of them in one case alone."""
    yield from excerpts(news, (1,), 0.05, random)
    for case in (str.lower, str.upper):
        yield from (recase(excerpt, case) for excerpt in excerpts(news, (1, 3), 0.04, random))


def names_among_figures() -> Iterator[Document]:
    """Texts with an address stay out, because a street's holds names that the template does not mark."""
    plain = (form for form in forms(900) if not {span.type for span in form.entities} & {"address", "ip address"})
    return relabel(plain, FORMS)


def files(data: Path) -> Files:
    news = list(read_documents(data / "conll03" / "eng.train"))
    articles, articles_dev = hold_out(wikipedia(data, "dev"), 5)
    others = chain(wikipedia(data, "train"), articles, islice(web(data, "train"), 0, None, 2), posts(data))
    yield "ner-disguised", disguise(news, Random(0))
    yield "ner-others", chain(passages(others), short_news(news, Random(0)))
    yield "ner-forms", names_among_figures()
    yield "ner-dev-other", chain(articles_dev, islice(web(data, "dev"), 0, None, 3))


if __name__ == "__main__":
    run(command_line(__doc__, fetches=False), files)
