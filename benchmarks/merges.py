"""How many of a graph's merges are right: python benchmarks/merges.py TEXTS ANNOTATIONS

TEXTS is a part of DWIE in DocRED's format, and ANNOTATIONS the folder `data/annos` of klimzaporojets/DWIE, which links
its clusters to Wikipedia. The labelled people, organisations and places stand in for the entity model, so that only
identity is measured; the bundled `coref` runs as usual. With another checkout in PYTHONPATH, it measures that one.

A name is one spelling of one cluster in one document, and a merge is a pair of names in one node. Across documents
only the names that have a link are counted, and those that are spelt alike, which are easy, are counted apart.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import asp_hf

TYPES = {"type::person": "PER", "type::organization": "ORG", "type::location": "LOC"}
CLINGS_LEFT = re.compile(r"[.,;:!?)”%-]|['’](s|re|ve|ll|d|m)?|n['’]t|\s+")


class Mention(NamedTuple):
    start: int
    end: int
    type: str
    cluster: int
    link: str | None


class Use(NamedTuple):
    """A spelling in one document, with what it means and the node that it was given."""

    document: int
    spelling: str
    cluster: int
    link: str | None
    node: str


def as_prose(tokens: Iterable[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text as it was typed, more or less, and the offsets of the tokens."""
    text, offsets, clings, is_quoted = "", [], True, False
    for token in tokens:
        text += "" if clings or CLINGS_LEFT.fullmatch(token) or (token == '"' and is_quoted) else " "
        offsets.append((len(text), len(text) + len(token)))
        text += "\n\n" if token.isspace() and "\n" in token else token
        is_quoted = "\n" not in token and is_quoted != (token == '"')
        clings = token.isspace() or token in "(“-$" or (token == '"' and is_quoted)
    return text, offsets


def articles(texts: Path, annotations: Path) -> Iterator[tuple[str, list[Mention]]]:
    for article in json.loads(texts.read_bytes()):
        text, offsets = as_prose(article["sents"][0])
        linked = json.loads((annotations / f"{article['title']}.json").read_bytes())
        links = {
            each["text"].replace(" ", ""): linked["concepts"][each["concept"]].get("link")
            for each in linked["mentions"]
        }
        mentions = []
        for number, cluster in enumerate(article["vertexSet"]):
            link = links.get(max((each["name"].replace(" ", "") for each in cluster), key=len))
            for each in cluster:
                if label := TYPES.get(each["type"]):
                    start, end = offsets[each["pos"][0]][0], offsets[each["pos"][1] - 1][1]
                    mentions.append(Mention(start, end, label, number, link))
        yield text, sorted(mentions, key=lambda mention: mention[:2])


def uses_in(graph: Any, labelled: list[tuple[str, list[Mention]]]) -> list[Use]:
    """A graph may add a title to the start of a mention, so mentions are matched by their ends."""
    nodes = {
        (each["document"], each["end"]): key for key, mentions in graph.nodes(data="mentions") for each in mentions
    }
    votes: dict[tuple[int, str, int, str | None], Counter[str]] = defaultdict(Counter)
    for number, (text, mentions) in enumerate(labelled):
        for start, end, _, cluster, link in mentions:
            votes[number, text[start:end], cluster, link][nodes.get((number, end), f"{number} {start}")] += 1
    return [Use(*name, counts.most_common(1)[0][0]) for name, counts in votes.items()]


def pairs(uses: list[Use]) -> Iterator[tuple[str, Use, Use, bool, bool]]:
    """Each pair's kind, its two names, whether they were merged, and whether they should be."""
    for one, other in combinations(uses, 2):
        is_merged = one.node == other.node
        if one.document == other.document:
            yield "within documents", one, other, is_merged, one.cluster == other.cluster
        elif one.link and other.link and (is_merged or one.link == other.link):
            kind = "across, spelt alike" if one.spelling == other.spelling else "across, spelt differently"
            yield kind, one, other, is_merged, one.link == other.link


def report(uses: list[Use]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for place, _, _, is_merged, is_one in pairs(uses):
        for each in (place, "all"):
            counts[each].update(merged=int(is_merged), true=int(is_one), right=int(is_merged and is_one))
    for place, count in sorted(counts.items()):
        merged, true, right = count["merged"], count["true"], count["right"]
        print(f"{place}: {right} of {merged} merged pairs are right ({right / merged:.1%}); {true} pairs are one thing")


def graph_of(labelled: list[tuple[str, list[Mention]]]) -> Any:
    entities = {text: [asp_hf.Span(*mention[:3], 1.0) for mention in mentions] for text, mentions in labelled}

    def extract(_: Any, documents: Iterable[asp_hf.Document], *__: Any) -> list[asp_hf.Document]:
        return [replace(document, entities=entities[document.text]) for document in documents]

    with patch(f"{asp_hf.build_graph.__module__}.Reader._extract", extract):
        return asp_hf.build_graph([text for text, _ in labelled], list(TYPES.values()), model="ner")


if __name__ == "__main__":
    labelled = list(articles(*map(Path, sys.argv[1:3])))
    report(uses_in(graph_of(labelled), labelled))
