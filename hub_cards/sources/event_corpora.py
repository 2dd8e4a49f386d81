"""Corpora of events: PHEE (Sun et al. 2022), and PropBank's roles over the English Web Treebank."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from asp_hf import Argument, Document, Event, Span

from .repositories import Cache, Repository, lines

PHEE = Repository("ZhaoyueSun/PHEE", "41489b08675d0b63a1eb7cd4f2d1946952833eb1")
PROPBANK = Repository("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a")
EWT = Repository("UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb")
_MAIN_ROLES = ("Subject", "Treatment", "Effect")
_FIRST_PREDICATE = 8  # The column of a skeleton at which those of the predicates begin.

Frame = tuple[Span, list[tuple[str, Span]]]  # A trigger with its event's type, and the span of each role.


def with_frames(document: Document, frames: Sequence[Frame]) -> Document:
    spans = {span for trigger, roles in frames for span in (trigger, *(span for _, span in roles))}
    entities = sorted(spans, key=lambda span: (span.start, -span.end, span.type or ""))
    events = [
        Event(str(trigger.type), entities.index(trigger), [Argument(role, entities.index(s)) for role, s in roles])
        for trigger, roles in frames
    ]
    return replace(document, entities=entities, events=events)


def phee(cache: Cache, split: str) -> Iterator[Document]:
    """With the main arguments. Each piece of a discontinuous one is an argument, and a trigger is its first piece."""
    for record in map(json.loads, lines(cache.text(PHEE, f"data/json/{split}.json"))):
        frames = [
            (
                next(_pieces(event, "Trigger", event["event_type"])),
                [(role, span) for role in _MAIN_ROLES for span in _pieces(event, role, role)],
            )
            for event in record["annotations"][0]["events"]
        ]
        yield with_frames(Document(record["context"], record["id"]), frames)


def _pieces(event: dict[str, Any], key: str, label: str) -> Iterator[Span]:
    for texts, starts in zip(event[key]["text"], event[key]["start"], strict=True) if key in event else ():
        yield from (Span(start, start + len(text), label) for text, start in zip(texts, starts, strict=True))


def propbank(cache: Cache, split: str) -> Iterator[Document]:
    """PropBank masks its words, so they come from Universal Dependencies. A few sentences differ, and are left out."""
    skeletons = {_name(path): path for path in cache.paths(PROPBANK, "data/google/ewt/*.gold_skel")}
    treebank = {_name(path): path for path in cache.paths(EWT, "not-to-release/sources/*.conllu")}
    listed = map(_name, lines(cache.text(PROPBANK, f"docs/evaluation/ewt.{split}.txt")))
    for name in (name for name in listed if name in skeletons and name in treebank):
        sentences = zip(
            _rows(cache.text(PROPBANK, skeletons[name])), _rows(cache.text(EWT, treebank[name])), strict=False
        )
        for number, (rows, tokens) in enumerate(sentences):
            words = [token[1] for token in tokens if token[0].isdigit()]
            if len(words) == len(rows):
                yield with_roles(Document.from_words([words], id=f"{name}-{number}"), rows)


def with_roles(sentence: Document, rows: Sequence[Sequence[str]]) -> Document:
    """Add the frames of a CoNLL skeleton. An argument has no type, since its role depends on the predicate."""
    frames: list[Frame] = []
    for column in zip(*(row[_FIRST_PREDICATE:] for row in rows), strict=True):
        spans = list(_bracketed(column, sentence.words))
        if verb := next((span for role, span in spans if role == "V"), None):
            roles = [(role, span) for role, span in spans if role != "V"]
            frames.append((replace(verb, type="predicate"), roles))
    return with_frames(sentence, frames)


def _bracketed(cells: Iterable[str], words: Sequence[Span]) -> Iterator[tuple[str, Span]]:
    opened = []
    for cell, word in zip(cells, words, strict=True):
        opened += [(role, word.start) for role in re.findall(r"\(([^(*]+)", cell)]
        for _ in range(cell.count(")")):
            role, start = opened.pop()
            yield role, Span(start, word.end)


def _name(path: str) -> str:
    return path.strip().rpartition("/")[2].partition(".xml")[0]


def _rows(text: str) -> list[list[list[str]]]:
    blocks = (lines(block) for block in text.split("\n\n"))
    return [[line.split() for line in block if not line.startswith("#")] for block in blocks if block]
