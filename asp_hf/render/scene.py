"""What there is to show of one document, whatever the medium."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from ..processing.document import Document, Event, Span
from .printable import one_line

NO_TYPE = "no type"
_LONGEST_QUOTE = 48


class Verdict(StrEnum):
    CORRECT = "correct"
    MISSED = "missed"
    SPURIOUS = "spurious"
    WRONG_TYPE = "wrong type"
    WRONG_LINK = "wrong link"


class Flaw(StrEnum):
    """What is wrong with a relation whose label is right."""

    REVERSED = "reversed"
    ARGUMENT_TYPE = "argument type"


@dataclass(frozen=True, kw_only=True)
class Annotation:
    """A label on a span or a relation. Set against gold it has a verdict, and a correction where one is known."""

    label: str
    score: float | None = None
    verdict: Verdict | None = None
    correction: str | None = None

    @property
    def is_error(self) -> bool:
        return self.verdict not in (None, Verdict.CORRECT)


@dataclass(frozen=True, kw_only=True)
class Mark(Annotation):
    """An entity or a mention. A wrongly linked mention has two clusters: the predicted one, then the gold one."""

    start: int
    end: int
    clusters: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Arc(Annotation):
    """A relation; `head` and `tail` index the scene's marks."""

    head: int
    tail: int
    flaw: Flaw | None = None


@dataclass(frozen=True)
class Scene:
    document: Document
    marks: list[Mark]
    arcs: list[Arc]
    events: Sequence[Event] = ()

    @classmethod
    def of(cls, document: Document) -> Self:
        entities = [entity_mark(entity) for entity in document.entities]
        arcs = [Arc(head=link.head, tail=link.tail, label=link.type, score=link.score) for link in document.relations]
        numbered = enumerate(document.clusters, start=1)
        mentions = [mention_mark(mention, number) for number, cluster in numbered for mention in cluster]
        return cls(document, entities + mentions, arcs, document.events)

    def roles(self, event: Event) -> list[tuple[str, int]]:
        """The trigger, which has no role, and the arguments, each with the number of its mark."""
        trigger = [] if event.trigger is None else [("", event.trigger)]
        return trigger + [(one_line(argument.role), argument.entity) for argument in event.arguments]

    @property
    def annotations(self) -> list[Annotation]:
        return [*self.marks, *self.arcs]

    def chains(self) -> list[list[Mark]]:
        """The clusters that have more than one mention, each in reading order."""
        clusters = defaultdict(list)
        for mark in sorted(self.marks, key=lambda mark: mark.start):
            if mark.clusters:
                clusters[mark.clusters[0]].append(mark)
        return [marks for _, marks in sorted(clusters.items()) if len(marks) > 1]

    def quote(self, mark: Mark) -> str:
        """The words of a mark, short enough for a list."""
        words = one_line(self.document.text[mark.start : mark.end])
        return words if len(words) <= _LONGEST_QUOTE else words[: _LONGEST_QUOTE - 3] + "..."


def entity_mark(span: Span) -> Mark:
    return Mark(start=span.start, end=span.end, label=span.type or "", score=span.score)


def mention_mark(span: Span, cluster: int) -> Mark:
    return Mark(start=span.start, end=span.end, label=f"#{cluster}", score=span.score, clusters=(cluster,))
