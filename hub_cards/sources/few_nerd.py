"""Few-NERD (Ding et al. 2021), pieced together from the copies that others cut up for few-shot experiments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asp_hf import Document, Span

from .editing import retype
from .repositories import Cache, Repository, parse
from .wordnet import WordNet

TASKS = Repository("rtmaww/O_CILNER", "02b807415da2911a20be85a54d6f5f4ec76068f5")
INTER_TRAIN = Repository("antonioloison/structshot", "e5549d081eee8bc7d452074228e038135aa86f5f")
INTER_REST = Repository("wennaq/protoBERT-for-FewNERD", "2c5b9963e738a1fa951f0870da1a5f2c77f015cb")

POLITY = "geopolitical entity"
_POLITIES = ("country", "county", "province", "city")
_NAMES = {
    "GPE": POLITY,
    "artist/author": "artist or author",
    "astronomything": "astronomical object",
    "attack/battle/war/militaryconflict": "military conflict",
    "biologything": "biological entity",
    "bodiesofwater": "body of water",
    "broadcastprogram": "broadcast program",
    "chemicalthing": "chemical",
    "education": "educational institution",
    "educationaldegree": "educational degree",
    "government/governmentagency": "government agency",
    "livingthing": "living thing",
    "media/newspaper": "media or newspaper",
    "medical": "medical term",
    "painting": "artwork",
    "politicalparty": "political party",
    "road/railway/highway/transit": "road or railway",
    "showorganization": "show organization",
    "sportsevent": "sports event",
    "sportsfacility": "sports facility",
    "sportsleague": "sports league",
    "sportsteam": "sports team",
    "writtenart": "written work",
}


def fully_marked(cache: Cache) -> list[Document]:
    """The supervised dev set. The copy splits the 66 types into 11 tasks, whose files together mark them all."""
    return merge(_read(cache, TASKS, (f"data/tasks/task_{task}/dev.txt" for task in range(11))))


def partly_marked(cache: Cache, known: Iterable[Document]) -> Iterator[list[Document]]:
    """Five sets of further sentences, each of which marks only some of the types."""
    seen = {document.text for document in known}
    for repository, paths in (
        (TASKS, [f"data/tasks/task_{task}/train.txt" for task in (2, 3, 4, 6, 9, 10)]),
        (TASKS, ["data/tasks/task_3/test.txt"]),
        (INTER_TRAIN, ["data/fewnerd/dev.txt", "data/fewnerd/test.txt"]),
        (INTER_REST, ["data/val-inter-new.txt"]),
        (INTER_REST, ["data/test-inter-new.txt"]),
    ):
        yield [document for document in merge(_read(cache, repository, paths)) if document.text not in seen]


def partial_lineage(label: str) -> list[str]:
    """Where actors are marked and athletes may not be, `person` cannot be asked. Only polities are all marked."""
    if label.startswith("other "):
        return []
    return [label, POLITY] if label in _POLITIES else [label]


def merge(copies: Iterable[Document]) -> list[Document]:
    """One document for each text, with the entities of all its copies. Where two overlap, the first stays."""
    marked: dict[str, list[Span]] = {}
    for copy in copies:
        kept = marked.setdefault(copy.text, [])
        kept += [new for new in copy.entities if not any(new.start < old.end and old.start < new.end for old in kept)]
    return [Document(text, entities=sorted(spans, key=lambda span: span.start)) for text, spans in marked.items()]


class Gazetteer:
    """Tells Few-NERD's polities apart, by WordNet's lists and by their own words."""

    def __init__(self, wordnet: WordNet) -> None:
        self.countries = wordnet.proper_names({"country"})
        self.provinces = wordnet.proper_names(
            {"state", "American state", "Canadian province", "geographical area", "continent"}
        )

    def refine(self, document: Document) -> Document:
        entities = [
            replace(span, type=self._kind(document.text_of(span).removeprefix("the "))) if span.type == POLITY else span
            for span in document.entities
        ]
        return replace(document, entities=entities)

    def _kind(self, name: str) -> str:
        if name.endswith(("ese", "ian", "ish", "ican")):  # Few-NERD marks `Japanese` as it does `Japan`.
            return POLITY
        if name in self.countries or re.search("Empire|Kingdom|Republic|^U.?[SK]", name):
            return "country"
        if re.search("County|District", name):
            return "county"
        if name in self.provinces or re.search("Province|Region|State|shire$|Oblast", name):
            return "province"
        return "city"


def _read(cache: Cache, repository: Repository, paths: Iterable[str]) -> Iterator[Document]:
    for path in paths:
        yield from (retype(sentence, _name) for sentence in parse(cache.text(repository, path), "conll", "word,ner"))


def _name(tag: str) -> str:
    coarse, fine = re.split("[-_]", tag, maxsplit=1)
    return f"other {coarse}" if fine == "other" else _NAMES.get(fine, fine)
