"""Lays a prediction over its gold document and gives every span and relation a verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, zip_longest
from typing import TypeVar

from ..processing.document import Document, Relation, Span
from .scene import NO_TYPE, Arc, Flaw, Mark, Scene, Verdict, entity_mark, mention_mark

T = TypeVar("T", bound=Hashable)
Bounds = tuple[int, int]


@dataclass(frozen=True)
class _Triple:
    """A relation that holds its arguments, so that it compares across documents."""

    head: Span
    tail: Span
    type: str
    score: float | None = field(compare=False)


def compare(predicted: Document, gold: Document, symmetric: Collection[str] = ()) -> Scene:
    if predicted.text != gold.text:
        raise gold.error("the gold text differs from the text of the prediction")
    predicted, gold = _with_roles(predicted), _with_roles(gold)
    entities = list(_pair(predicted.entities, gold.entities, _bounds))
    predicted_marks = {found: index for index, (found, _) in enumerate(entities) if found}
    gold_marks = {wanted: index for index, (_, wanted) in enumerate(entities) if wanted}
    relations = _pair(_triples(predicted, symmetric), _triples(gold, symmetric), _argument_bounds)
    arcs = [_judge_relation(found, wanted, predicted_marks if found else gold_marks) for found, wanted in relations]
    marks = [_judge_entity(*pair) for pair in entities] + _judge_mentions(predicted.clusters, gold.clusters)
    return Scene(predicted, marks, arcs)


def _with_roles(document: Document) -> Document:
    """Each role is judged as a link: from the trigger, or else from the event's first argument."""
    roles = [
        Relation(event.entities[0], argument.entity, argument.role, argument.score)
        for event in document.events
        for argument in event.arguments[event.trigger is None :]
    ]
    return replace(document, relations=document.relations + roles) if roles else document


def _pair(
    predicted: Iterable[T], gold: Iterable[T], place: Callable[[T], Hashable]
) -> Iterator[tuple[T | None, T | None]]:
    """Pair equal items, then unequal ones in the same place. What is left over is paired with None."""
    places: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((predicted, gold)):
        for item in dict.fromkeys(items):
            places[place(item)][side].append(item)
    for found, wanted in places.values():
        yield from ((item, item) for item in found if item in wanted)
        yield from zip_longest(
            [item for item in found if item not in wanted], [item for item in wanted if item not in found]
        )


def _verdict(found: T | None, wanted: T | None, if_unequal: Verdict) -> Verdict:
    if found is None:
        return Verdict.MISSED
    if wanted is None:
        return Verdict.SPURIOUS
    return Verdict.CORRECT if found == wanted else if_unequal


def _judge_entity(found: Span | None, wanted: Span | None) -> Mark:
    shown = found or wanted
    assert shown
    mark = replace(entity_mark(shown), verdict=_verdict(found, wanted, Verdict.WRONG_TYPE))
    return replace(mark, correction=wanted.type or NO_TYPE) if wanted and wanted != shown else mark


def _judge_relation(found: _Triple | None, wanted: _Triple | None, marks: dict[Span, int]) -> Arc:
    shown = found or wanted
    assert shown
    verdict = _verdict(found, wanted, Verdict.WRONG_TYPE)
    arc = Arc(head=marks[shown.head], tail=marks[shown.tail], label=shown.type, score=shown.score, verdict=verdict)
    if wanted is None or wanted == shown:
        return arc
    if wanted.type != shown.type:
        return replace(arc, correction=wanted.type)
    if _bounds(wanted.head) != _bounds(shown.head):
        return replace(arc, verdict=Verdict.WRONG_LINK, flaw=Flaw.REVERSED)
    return replace(arc, flaw=Flaw.ARGUMENT_TYPE)


def _judge_mentions(predicted: list[list[Span]], gold: list[list[Span]]) -> list[Mark]:
    found = _memberships(predicted, _number_like_gold(predicted, gold))
    wanted = _memberships(gold, count(1))
    return [_judge_mention(*pair) for pair in _pair(found, wanted, lambda member: _bounds(member[0]))]


def _judge_mention(found: tuple[Span, int] | None, wanted: tuple[Span, int] | None) -> Mark:
    shown = found or wanted
    assert shown
    mark = replace(mention_mark(*shown), verdict=_verdict(found, wanted, Verdict.WRONG_LINK))
    if wanted is None or wanted == shown:
        return mark
    right = mention_mark(*wanted)
    return replace(mark, correction=right.label, clusters=mark.clusters + right.clusters)


def _number_like_gold(predicted: list[list[Span]], gold: list[list[Span]]) -> list[int]:
    """Give each gold cluster's number to one predicted cluster, largest overlap first, and new numbers to the rest."""
    gold_numbers = {_bounds(mention): number for mention, number in _memberships(gold, count(1))}
    overlaps = Counter(
        (index, gold_numbers[_bounds(mention)])
        for mention, index in _memberships(predicted, count())
        if _bounds(mention) in gold_numbers
    )
    numbers: dict[int, int] = {}
    taken = set()
    for (index, number), _ in overlaps.most_common():
        if index not in numbers and number not in taken:
            numbers[index] = number
            taken.add(number)
    unused = count(len(gold) + 1)
    return [numbers.get(index) or next(unused) for index in range(len(predicted))]


def _memberships(clusters: list[list[Span]], numbers: Iterable[int]) -> list[tuple[Span, int]]:
    # Some corpora type their mentions, but coreference is judged on boundaries alone.
    numbered = zip(clusters, numbers, strict=False)
    return [(replace(mention, type=None), number) for cluster, number in numbered for mention in cluster]


def _triples(document: Document, symmetric: Collection[str]) -> Iterator[_Triple]:
    for relation in document.relations:
        head, tail = document.entities[relation.head], document.entities[relation.tail]
        if relation.type in symmetric:
            head, tail = sorted((head, tail), key=lambda span: (_bounds(span), span.type or ""))
        yield _Triple(head, tail, relation.type, relation.score)


def _bounds(span: Span) -> Bounds:
    return span.start, span.end


def _argument_bounds(triple: _Triple) -> frozenset[Bounds]:
    return frozenset((_bounds(triple.head), _bounds(triple.tail)))
