"""What a graph keeps of one document. It is plain JSON, and enough to make the graph again without the text."""

from collections import Counter
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

import regex

from ..processing.document import Span
from ..processing.english_names import best_spelling
from ..processing.questions import as_words
from .identities import Identity, speaker_at
from .vocabulary import SHARED_SENTENCES, SYMMETRIC

if TYPE_CHECKING:
    from .events import Happening
    from .facts import Fact
    from .findings import Findings

QUOTES_OF_A_NODE = 5
_THIRD_PERSON = regex.compile(r"(?i)\s*(he|she|they|his|her|their)\b")
_DECIMALS = 3  # Later ones depend on which texts shared a batch.


class Thing(TypedDict):
    """`mentions` holds offsets, and `evidence` the numbers of quotes."""

    type: str
    name: str
    spellings: dict[str, int]
    mentions: list[list[int]]
    evidence: list[int]


class Statement(TypedDict):
    """`head` and `tail` are the numbers of things, and `quote` that of a quote."""

    head: int
    type: str
    tail: int
    score: float
    quote: int
    symmetric: bool
    through_pronoun: bool


class Part(TypedDict):
    """A role in an event. `thing` is the number of a thing, or else a value such as a price, which is kept as spelt."""

    type: str
    thing: int | Thing
    score: float
    through_pronoun: bool


class Occurrence(TypedDict):
    type: str
    quote: int
    parts: list[Part]


class Contents(TypedDict):
    things: list[Thing]
    statements: list[Statement]
    quotes: list[dict[str, Any]]
    events: NotRequired[list[Occurrence]]


class Record(Contents):
    """A document is known by its `id` and `file`. Two digests tell whether its text or the settings have changed."""

    id: int | str
    file: str | None
    text_digest: str | None
    settings_digest: str | None


def contents_of(findings: "Findings", symmetric: set[str]) -> Contents:
    """The model knows that the `symmetric` relations have no direction."""
    text, places = findings.document.text, dict[tuple[int, int], int]()

    def quote(*spans: Span) -> int:
        return places.setdefault(findings.sentences.around(spans), len(places))

    facts = [fact for fact in findings.facts if not _is_put_on_speaker(text, fact)]
    groups = _with_twins(findings.identities, facts)
    number = {identity: at for at, group in enumerate(groups) for identity in group}
    things = []
    for group in groups:
        spellings = sum((identity.spellings for identity in group), Counter[str]())
        names = sorted((span for identity in group for span in identity.names), key=lambda span: span.start)
        mentions = sorted([span.start, span.end] for each in group for span in each.names + each.pronouns)
        evidence = list(dict.fromkeys(map(quote, names[:QUOTES_OF_A_NODE])))
        name = best_spelling(spellings)
        things.append(
            Thing(type=group[0].type, name=name, spellings=dict(spellings), mentions=mentions, evidence=evidence)
        )
    ends = [(number[f.head.identity], f.type, number[f.tail.identity], quote(f.head.span, f.tail.span)) for f in facts]
    found = set(ends)
    statements = [
        Statement(
            head=head,
            type=label,
            tail=tail,
            score=round(fact.score, _DECIMALS),
            quote=place,
            # A model that reads labels by name shows that a relation has no direction by finding both in one sentence.
            symmetric=label in symmetric | {SHARED_SENTENCES}
            or as_words(label) in SYMMETRIC
            or (tail, label, head, place) in found,
            through_pronoun=fact.head.is_pronoun or fact.tail.is_pronoun,
        )
        for fact, (head, label, tail, place) in zip(facts, ends, strict=True)
    ]
    events = [_occurrence(each, number, quote(*(role.span for role in each.roles))) for each in findings.events]
    quotes = [
        {**findings.document.page_of(start), "start": start, "end": end, "text": text[start:end]}
        for start, end in places
    ]
    contents = Contents(things=things, statements=statements, quotes=quotes)
    if events:
        contents["events"] = events
    return contents


def _occurrence(event: "Happening", number: dict[Identity, int], quote: int) -> Occurrence:
    parts = []
    for name, span, words, mention, score in event.roles:
        place = [[span.start, span.end]]
        value = Thing(type=span.type or name, name=words, spellings={words: 1}, mentions=place, evidence=[quote])
        thing, is_pronoun = (number[mention.identity], mention.is_pronoun) if mention else (value, False)
        parts.append(Part(type=name, thing=thing, score=round(score, _DECIMALS), through_pronoun=is_pronoun))
    return Occurrence(type=event.type, quote=quote, parts=parts)


def _with_twins(identities: list[Identity], facts: list["Fact"]) -> list[list[Identity]]:
    """Two names in one sentence that a relation joins are two things. Without one, twins are the same."""
    by_names = (f for f in facts if f.type != SHARED_SENTENCES and not f.head.is_pronoun and not f.tail.is_pronoun)
    joined = {frozenset((fact.head.identity, fact.tail.identity)) for fact in by_names}
    groups: dict[Identity, list[Identity]] = {}
    for each in identities:
        groups.setdefault(each.twin if each.twin and {each, each.twin} not in joined else each, []).append(each)
    return list(groups.values())


def _is_put_on_speaker(text: str, fact: "Fact") -> bool:
    """`Ana Lima: I work for Siemens.` is about Ana Lima, but `Ana Lima: She works for Siemens.` is not."""
    first, last = sorted((fact.head.span, fact.tail.span), key=lambda span: span.start)
    speaker = speaker_at(text, last.start)
    return (
        fact.type != SHARED_SENTENCES and first.start in speaker and bool(_THIRD_PERSON.match(text, speaker.stop + 1))
    )
