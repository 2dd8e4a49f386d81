"""Model-written sentences, with every fact that each states under several names, and the names that only seem to fit.

The records are in this folder, whose README gives their format.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

from asp_hf import DataError, Document, Relation, Span

from ..asking import Asker, Corpus
from ..editing import join
from ..label_names import INVERSE, lineage

FOLDER = Path(__file__).parent
_MARK = re.compile(r"\[([^][|]+)\|([^][|]*)\]")
_FACT = re.compile(r"(\d+(?:,\d+)*)([>=])(\d+(?:,\d+)*) (.+)")
_T = TypeVar("_T")
_HELD_OUT = 25  # One record in so many is dev data.


@dataclass
class Record:
    """A text whose relations have all their names.

    Attributes:
        facts: The names of each fact.
        decoys: Names that hold between none of the entities, such as those of what is denied or only planned.
    """

    document: Document
    facts: list[list[str]]
    decoys: list[str]

    @property
    def types(self) -> list[str]:
        return sorted({span.type for span in self.document.entities if span.type})


def read_records(folder: Path = FOLDER) -> tuple[list[Record], list[Record]]:
    """Those to train on, and those held out."""
    files = (path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt")))
    records = [parse(block) for text in files for block in text.strip().split("\n\n")]
    return [record for number, record in enumerate(records) if number % _HELD_OUT], records[::_HELD_OUT]


def parse(block: str) -> Record:
    marked, *lines = block.strip().split("\n")
    record = Record(_unmarked(marked), [], [])
    for line in lines:
        if line.startswith("no "):
            record.decoys += line.removeprefix("no ").split("; ")
        elif fact := _FACT.fullmatch(line):
            _add_fact(record, *fact.groups())
        else:
            raise DataError(f"{line!r} is neither a fact nor a list of decoys")
    return record


def _unmarked(marked: str) -> Document:
    text, entities = "", []
    *parts, rest = _MARK.split(marked)
    for before, words, label in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        text += before + words
        entities.append(Span(len(text) - len(words), len(text), label or None))
    return Document(text + rest, entities=entities, links_only=not all(span.type for span in entities))


def _add_fact(record: Record, heads: str, sign: str, tails: str, listed: str) -> None:
    pairs = [(int(head) - 1, int(tail) - 1) for head in heads.split(",") for tail in tails.split(",")]
    if not all(0 <= end < len(record.document.entities) for pair in pairs for end in pair):
        raise DataError(f"{record.document.text!r} has no entities {heads}{sign}{tails}")
    pairs += [(tail, head) for head, tail in pairs if sign == "="]
    record.facts.append([name.removeprefix(INVERSE) for name in listed.split("; ")])
    for name, bare in zip(listed.split("; "), record.facts[-1], strict=True):
        directed = pairs if name == bare else [(tail, head) for head, tail in pairs]
        record.document.relations += [Relation(head, tail, bare) for head, tail in directed]


class Examiner:
    """Asks each text for its own facts, for its decoys, and for relations that like entities have in other texts."""

    def __init__(self, records: Sequence[Record], asker: Asker) -> None:
        self.records, self.asker, self.random = records, asker, asker.random
        self.corpus = Corpus([], 1, lineage)
        self.synonyms: dict[str, set[str]] = defaultdict(set)
        self.usual: dict[frozenset[str | None], list[str]] = defaultdict(list)
        for record in records:
            for names in record.facts:
                for name in names:
                    self.synonyms[name].update(names)
            for link in record.document.relations:
                ends = (record.document.entities[end].type for end in (link.head, link.tail))
                self.usual[frozenset(ends)].append(link.type)

    def draw(self, records: Sequence[Record]) -> Iterator[Document]:
        """Each record once. Some follow another, so that a fact is not carried from one sentence to the next."""
        stream = self.random.sample(records, len(records))
        while stream:
            (size,) = self.random.choices((1, 2, 4), weights=(88, 8, 4))
            whole = self._joined([stream.pop() for _ in range(min(len(stream), size))])
            relations = {name: name for name in self._relations(whole)}
            yield self.asker.answer(whole.document, self.corpus, self.asker.word(self._types(whole)), relations)

    def _joined(self, parts: Sequence[Record]) -> Record:
        decoys = [
            name
            for part in parts
            for name in part.decoys
            if all(other is part or self._is_absent(name, other) for other in parts)
        ]
        return Record(join([part.document for part in parts]), [names for p in parts for names in p.facts], decoys)

    def _is_absent(self, name: str, record: Record) -> bool:
        """A synonym of a stated name may well be true, though the record does not list it."""
        return all(self.synonyms[name].isdisjoint(names) for names in record.facts)

    def _types(self, record: Record) -> list[str]:
        """Its own, at times under coarser labels, and some of another text's."""
        coarse = self.random.random() < 0.4
        own = [(lineage(label) or [label])[-1 if coarse else 0] for label in record.types]
        others = self.random.choice(self.records).types
        known = {kind for label in record.types for kind in lineage(label)}
        absent = [label for label in others if known.isdisjoint(lineage(label))]
        return sorted({*own, *absent[: self.random.choice((0, 1, 2))]}) or ["person"]

    def _relations(self, record: Record) -> list[str]:
        random, stated = self.random, {name for names in record.facts for name in names}
        true = [name for names in record.facts for name in _some(names, random.choice((0, 1, 1, 1, 1, 2)), random)]
        decoys = _some([name for name in record.decoys if name not in stated], random.choice((1, 2, 2, 3)), random)
        pairs = (frozenset(span.type for span in _some(record.document.entities, 2, random)) for _ in range(6))
        usual = [random.choice(self.usual[pair]) for pair in pairs if pair in self.usual]
        absent = [name for name in usual if self._is_absent(name, record)]
        return sorted({*true, *decoys, *absent[: random.choice((0, 1, 2, 4))]})


def _some(items: Sequence[_T], count: int, random: Random) -> list[_T]:
    return random.sample(items, min(count, len(items)))
