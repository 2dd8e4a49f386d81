"""Which of the relations that a model finds in a passage become facts, and how sure each is."""

from collections.abc import Sequence
from typing import NamedTuple

from ..processing.document import Span
from ..processing.sentences import Sentences
from .identities import Identity

_BEYOND_DOUBT = 0.85
_POSSESSIVES = {"his", "her", "its"}
_WORDS_OF_A_POSSESSION = 2


class Argument(NamedTuple):
    span: Span
    identity: Identity
    is_pronoun: bool


class Fact(NamedTuple):
    head: Argument
    type: str
    tail: Argument
    score: float


def likeliest(facts: Sequence[Fact], sentences: Sentences) -> list[Fact]:
    """A model that reads labels by name also answers to names near the right one, so a pair keeps its best relation."""

    def pair(fact: Fact) -> tuple[object, ...]:
        return frozenset((fact.head.identity, fact.tail.identity)), sentences.number_of(fact.head.span)

    best = {pair(fact): fact.type for fact in sorted(facts, key=lambda fact: fact.score)}
    return [fact for fact in facts if fact.type == best[pair(fact)] or fact.score >= _BEYOND_DOUBT]


def with_ends(fact: Fact) -> Fact:
    """A fact is as sure as its relation and both its mentions are together."""
    return fact._replace(score=fact.score * (fact.head.span.score or 0.0) * (fact.tail.span.score or 0.0))


def has_stray_possessive(text: str, fact: Fact) -> bool:
    """`Her father Ali` says something of her, but `Her father came from Mosul` is about him."""
    first, second = sorted((fact.head.span, fact.tail.span), key=lambda span: span.start)
    is_distant = len(text[first.end : second.start].split()) > _WORDS_OF_A_POSSESSION
    is_first, is_second = (text[span.start : span.end].lower() in _POSSESSIVES for span in (first, second))
    return (is_first and is_distant) or (is_second and text[second.start : second.end].lower() != "her")
