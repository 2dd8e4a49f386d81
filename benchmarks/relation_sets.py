"""Public sets for scoring relations by name. None of them is trained on."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from asp_hf import Document, Relation, Span
from asp_hf.formats import read_documents
from asp_hf.metrics.layers import labels_in
from hub_cards.sources.editing import from_words
from hub_cards.sources.repositories import Cache, Repository

CORE = Repository("pnborchert/CORE", "168899d289f68baa7648d0896244ae44aac788ee")
WEBNLG = Repository("ThiagoCF05/webnlg", "711a8ca37eff2d694d664edcaeb07b0ccf8f56c2")

_CONLL04 = {"Peop": "person", "Org": "organization", "Loc": "location"}
_CONLL04_RELATIONS = {
    "Work_For": "works for",
    "Live_In": "lives in",
    "OrgBased_In": "based in",
    "Located_In": "located in",
    "Kill": "killed",
}
_CROSSRE = {"misc": "miscellaneous", "organisation": "organization", "metrics": "metric"}
_CROSSRE |= {"programlang": "programming language", "literarygenre": "literary genre"}


@dataclass
class RelationSet:
    """Gold documents that say what is `asked` of them, and how they are scored.

    Attributes:
        names: The words to read in place of a label.
        gives_spans: Whether the model is given the entities' spans.
        is_strict: Whether the types of a relation's ends must be right too.
        one_answer: Whether only the best relation of a document counts.
    """

    gold: list[Document]
    names: dict[str, str]
    gives_spans: bool = False
    is_strict: bool = False
    one_answer: bool = False
    symmetric: Sequence[str] = ()


def conll04(data: Path, cache: Cache, split: str) -> RelationSet:
    """From raw text: the corpus's words and sentences are hidden."""
    asked = {"entities": list(_CONLL04), "relations": list(_CONLL04_RELATIONS)}
    documents = read_documents(data / "conll04" / f"{split}.json")
    gold = [replace(each, words=[], sentences=[], asked=asked) for each in documents]
    return RelationSet(gold, _CONLL04 | _CONLL04_RELATIONS, is_strict=True)


def core(data: Path, cache: Cache, split: str) -> RelationSet:
    """One given pair a text, and 11 relations or none (Borchert et al. 2023). Dev is the training file."""
    records = json.loads(cache.text(CORE, f"dataset/{'test' if split == 'test' else 'train'}.json"))
    relations = sorted({record["relation"] for record in records} - {"undefined"})
    gold = []
    for record in records:
        spans = [(record[f"{end}_start"], record[f"{end}_end"] + 1, None) for end in ("e1", "e2")]
        link = Relation(record["invert_relation"], 1 - record["invert_relation"], record["relation"])
        document = from_words(record["context"], spans, [link] if link.type in relations else [])
        gold.append(replace(document, asked={"entities": ["company", "product"], "relations": relations}))
    symmetric = ("collaboration", "competitor_of", "merged_with")
    return RelationSet(gold, {"collaboration": "collaborates with"}, True, one_answer=True, symmetric=symmetric)


def crossre(domain: str, data: Path, cache: Cache, split: str) -> RelationSet:
    """All the labels of the domain's training file (Bassignana and Plank 2022)."""
    train, gold = (list(read_documents(data / "crossre" / f"{domain}-{part}.json")) for part in ("train", split))
    asked = {layer: labels_in(train, layer) for layer in ("entities", "relations")}
    return RelationSet([replace(each, asked=asked) for each in gold], _CROSSRE)


def webnlg(data: Path, cache: Cache, split: str) -> RelationSet:
    """The texts with a property that WebNLG's training set lacks (Castro Ferreira et al. 2018).

    The spans are given. A text is asked all such properties of its category. Dev has none, and is asked its own.
    """
    train = cache.texts(WEBNLG, "data/v1.6/en/train/*.xml") if split == "test" else ()
    seen = {name for file in train for name in re.findall(r"<mtriple>.*? \| (.*?) \| ", file)}
    categories: dict[str | None, list[Document]] = defaultdict(list)
    for file in cache.texts(WEBNLG, f"data/v1.6/en/{split}/*.xml"):
        for entry in ElementTree.fromstring(file).iter("entry"):
            categories[entry.get("category")] += [each for each in _webnlg_texts(entry, seen) if each.relations]
    gold = []
    for documents in categories.values():
        asked = {"entities": ["entity"], "relations": labels_in(documents, "relations")}
        gold += [replace(document, asked=asked) for document in documents]
    return RelationSet(gold, {}, gives_spans=True)


def _webnlg_texts(entry: ElementTree.Element, seen: set[str]) -> Iterator[Document]:
    """The texts that name each entity of the entry. An entity's span is its first name."""
    triples = [(triple.text or "").split(" | ") for triple in entry.iter("mtriple")]
    for wording in entry.iter("lex"):
        text, spans = wording.findtext("text") or "", dict[str | None, Span]()
        for reference in wording.iterfind("references/reference[@type='name']"):
            if reference.text and (match := re.search(r"\s*".join(map(re.escape, reference.text.split())), text)):
                spans.setdefault(reference.get("entity"), Span(*match.span()))
        place = {entity: index for index, entity in enumerate(spans)}
        if len(set(spans.values())) == len(spans) and all(head in place and tail in place for head, _, tail in triples):
            links = [Relation(place[h], place[t], name) for h, name, t in triples if name not in seen]
            yield Document(text, entities=list(spans.values()), relations=links)
