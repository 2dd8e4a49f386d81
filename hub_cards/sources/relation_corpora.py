"""Corpora of relations, most of them under the names that Wikidata gives its properties."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from asp_hf import Document, Relation, Span
from asp_hf.formats import read_documents

from .editing import from_words, in_words, relabel
from .repositories import Cache, Repository, lines

REDOCRED = Repository("tonytan48/Re-DocRED", "ccfb54f5ddf5836027c87badda10f6dfc56efaac")
FEWREL = Repository("thunlp/FewRel", "278a2315d2138810a379cd8d5718914dc56e2582")
FEWREL_80 = Repository("qcwthu/Continual_Fewshot_Relation_Learning", "9d94a9ddc9de6300deec1d5bd434cda0a7a3f1eb")
KNOWLEDGE_NET = Repository("diffbot/knowledge-net", "abc4ed3ebb88bfde8c1f02709371324ae6347ba0")

_OPENING_WORDS = 220
_REDOCRED_TYPES = {
    "PER": "person",
    "ORG": "organization",
    "LOC": "location",
    "TIME": "date",
    "NUM": "number",
    "MISC": "miscellaneous",
}
# FewRel's list of properties lacks these, or names them otherwise.
_REDOCRED_PROPERTIES = {
    "P179": "series",
    "P190": "sister city",
    "P364": "original language of work",
    "P569": "date of birth",
    "P570": "date of death",
    "P571": "inception",
    "P576": "dissolved, abolished or demolished",
    "P577": "publication date",
    "P580": "start time",
    "P582": "end time",
    "P585": "point in time",
    "P1198": "unemployment rate",
}
_KNOWLEDGE_NET_PROPERTIES = {
    "child of": "child",
    "date founded": "inception",
    "headquarters": "headquarters location",
    "nationality": "country of citizenship",
    "place of residence": "residence",
    "political affiliation": "member of political party",
    "subsidiary of": "parent organization",
}


def redocred(cache: Cache) -> list[Document]:
    """The dev set, and the test set but for its last 100 articles, which served to choose our settings."""
    dev, test = (json.loads(cache.text(REDOCRED, f"data/{split}_revised.json")) for split in ("dev", "test"))
    names = _properties(cache) | _REDOCRED_PROPERTIES
    return [redocred_opening(article, names) for article in dev + test[:400]]


def redocred_opening(article: Mapping[str, Any], names: Mapping[str, str]) -> Document:
    """An article's first sentences, with its facts about entities turned into relations between their mentions."""
    starts = list(accumulate(map(len, article["sents"]), initial=0))
    count = max(1, sum(end <= _OPENING_WORDS for end in starts[1:]))
    spans: list[tuple[int, int, str]] = []
    mentions: list[dict[int, int]] = [{} for _ in article["vertexSet"]]
    for entity, kept in zip(article["vertexSet"], mentions, strict=True):
        for mention in entity:
            first, stop = (starts[mention["sent_id"]] + offset for offset in mention["pos"])
            if mention["sent_id"] < count and not any(first < end and start < stop for start, end, _ in spans):
                kept[len(spans)] = first
                spans.append((first, stop, _REDOCRED_TYPES[mention["type"]]))
    links = {
        (head, tail, names[fact["r"]])
        for fact in article["labels"]
        for head, tail in _nearest_pairs(mentions[fact["h"]], mentions[fact["t"]])
    }
    words = [word.strip() or "-" for sentence in article["sents"][:count] for word in sentence]
    return from_words(words, spans, (Relation(*link) for link in sorted(links)))


def _nearest_pairs(heads: Mapping[int, int], tails: Mapping[int, int]) -> list[tuple[int, int]]:
    """Pair each mention of the rarer argument with the nearest of the other. Both map a mention to its first word."""

    def nearest(others: Mapping[int, int], word: int) -> int:
        # Text refers back more than forward, so a later mention counts as twice as far.
        return min(others, key=lambda other: max(word - others[other], 2 * (others[other] - word)))

    if len(heads) < len(tails):
        return [(head, nearest(tails, word)) for head, word in heads.items()]
    return [(nearest(heads, word), tail) for tail, word in tails.items()]


def scierc(data: Path) -> Iterator[Document]:
    """Without the `Generic` entities, such as `it` and `this approach`."""
    abstracts = list(read_documents(data / "scierc" / "train.json"))
    labels = {label: in_words(label) for label in ("Task", "Method", "Metric", "Material")}
    labels |= {"OtherScientificTerm": "scientific term"}
    labels |= {link.type: in_words(link.type) for abstract in abstracts for link in abstract.relations}
    return (
        Document(each.text, entities=each.entities, relations=each.relations) for each in relabel(abstracts, labels)
    )


def fewrel(cache: Cache) -> Iterator[Document]:
    """The 16 relations of FewRel's validation set."""
    names = _properties(cache)
    for key, records in json.loads(cache.text(FEWREL, "data/val_wiki.json")).items():
        for record in records:
            yield _pair(record["tokens"], record["h"][2][0], record["t"][2][0], names[key])


def fewrel_80(cache: Cache) -> Iterator[Document]:
    """A sample of all 80 public relations, in lower case. The copy's files repeat sentences."""
    names = [name.strip().lower() for name in lines(cache.text(FEWREL_80, "data/fewrel/relation_name.txt"))]
    rows = (line.split("\t") for text in cache.texts(FEWREL_80, "data/fewrel/CFRLdata_*.txt") for line in lines(text))
    for number, text, *arguments in dict.fromkeys((row[0], row[2], row[4], row[6]) for row in rows):
        head, tail = (list(map(int, positions.split())) for positions in arguments)
        yield _pair(text.split(" "), head, tail, names[int(number) - 1])


def _pair(words: Sequence[str], head: Sequence[int], tail: Sequence[int], label: str) -> Document:
    arguments = ((positions[0], positions[-1] + 1, None) for positions in (head, tail))
    return replace(from_words(words, arguments, [Relation(0, 1, label)]), links_only=True)


def _properties(cache: Cache) -> dict[str, str]:
    return {key: name for key, (name, _) in json.loads(cache.text(FEWREL, "data/pid2name.json")).items()}


def knowledge_net(cache: Cache) -> list[Document]:
    """The training set, from the table that its makers publish for people to read."""
    with ZipFile(BytesIO(cache.binary(KNOWLEDGE_NET, "human_readable-v10-notest.zip"))) as archive:
        return knowledge_net_passages(archive.read("human_readable-v10-notest.html").decode())


def knowledge_net_passages(table: str) -> list[Document]:
    passages: dict[tuple[int, str], Document] = {}
    for article, text, head, tail, label in dict.fromkeys(_knowledge_net_facts(table)):
        passage = passages.setdefault((article, text), Document(text, links_only=True))
        passage.entities += [span for span in dict.fromkeys((head, tail)) if span not in passage.entities]
        if label == "child of":
            head, tail = tail, head
        name = _KNOWLEDGE_NET_PROPERTIES.get(label, label)
        passage.relations.append(Relation(passage.entities.index(head), passage.entities.index(tail), name))
    return list(passages.values())


def _knowledge_net_facts(table: str) -> Iterator[tuple[int, str, Span, Span, str]]:
    """A row gives its arguments twice, as offsets and as highlights, and is used where the two agree."""
    for row in re.findall(r"<tr><td.*?</tr>", re.sub("<a [^>]*>|</a>", "", table), re.DOTALL):
        *numbers, label, markup = re.findall(r"<td[^>]*>(.*?)</td>", row, re.DOTALL)
        if "-" in numbers:  # The passage was checked for this property, and lacks it.
            continue
        _, article, start, end, *offsets = map(int, numbers)
        text = re.sub(r"^<p> |</p>$|</?span[^>]*>", "", markup)
        text = text if len(text) == end - start else html.unescape(text)
        head, tail = (Span(offsets[n] - start, offsets[n + 1] - start) for n in (0, 2))
        highlights = [re.findall(f'<span id="{role}">(.*?)</span>', markup) for role in ("subject", "object")]
        if highlights == [[text[span.start : span.end]] for span in (head, tail)]:
            yield article, text, head, tail, in_words(label)
