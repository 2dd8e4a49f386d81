"""Which of the relations that a model finds in a passage become facts, and how sure each is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from ...processing.document import Span
from .identities import Identity
from .sentences import Sentences

# The models that read labels by name also learnt facts that a text only suggests, so that their odds are about this
# many times too high for what a sentence states.
_OVERCONFIDENCE = 6
_BEYOND_DOUBT = 0.98
_WORDS_OF_A_STATEMENT = 4
_NEGATION = regex.compile(r"\b(not|never|no|nor)\b|n['’]t\b")
_POSSESSIVES = {"his", "her", "its"}
_WORDS_OF_A_POSSESSION = 2


class Mention(NamedTuple):
    span: Span
    identity: Identity
    is_pronoun: bool


class Fact(NamedTuple):
    head: Mention
    type: str
    tail: Mention
    score: float


def discounted(facts: Sequence[Fact], sentences: Sentences, is_stated: Callable[[Fact], bool]) -> Iterator[Fact]:
    """For such a model. It also answers to names near the right one, so a pair's likeliest relation hides others."""

    def pair(fact: Fact) -> tuple[object, ...]:
        return frozenset((fact.head.identity, fact.tail.identity)), sentences.number_of(fact.head.span)

    likeliest = {pair(fact): fact.type for fact in sorted(facts, key=lambda fact: (is_stated(fact), fact.score))}
    for fact in facts:
        if is_stated(fact):
            yield fact
        elif fact.type == likeliest[pair(fact)] or fact.score >= _BEYOND_DOUBT:
            yield fact._replace(score=fact.score / (fact.score + _OVERCONFIDENCE * (1 - fact.score)))


def is_in_so_many_words(text: str, wordings: Mapping[str, str], fact: Fact) -> bool:
    """Whether little but the relation's own first word stands between its ends, as in `She has worked at Siemens`."""
    between, word = text[fact.head.span.end : fact.tail.span.start].lower(), wordings[fact.type].split()[0]
    stem, words = word[: max(4, len(word) - 2)], between.split()
    is_plain = len(words) <= _WORDS_OF_A_STATEMENT and not _NEGATION.search(between)
    return is_plain and any(each.startswith(stem) for each in words)


def with_ends(fact: Fact) -> Fact:
    """A fact is as sure as its relation and both its mentions are together."""
    return fact._replace(score=fact.score * (fact.head.span.score or 0.0) * (fact.tail.span.score or 0.0))


def has_stray_possessive(text: str, fact: Fact) -> bool:
    """`Her father Ali` says something of her, but `Her father came from Mosul` is about him."""
    first, second = sorted((fact.head.span, fact.tail.span), key=lambda span: span.start)
    is_distant = len(text[first.end : second.start].split()) > _WORDS_OF_A_POSSESSION
    is_first, is_second = (text[span.start : span.end].lower() in _POSSESSIVES for span in (first, second))
    return (is_first and is_distant) or (is_second and text[second.start : second.end].lower() != "her")
