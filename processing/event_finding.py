"""Find the events that templates describe, each within one sentence.

The link head proposes pairs for the first two slots, and the verifier decides on the sentence that they fill. Each
further slot is then tried in the same way, in the events that stood.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, permutations, product
from typing import Any

import regex

from .document import Argument, Document, Event, Span, move_events
from .english_claims import QUESTION
from .english_templates import UNNAMED, hints_at, is_unreal, joins_a_list
from .questions import Question
from .sentences import Sentences
from .templates import Template
from .verification import LEAST_PROPOSAL, log_odds, sigmoid

# Chosen on the dev sentences of benchmarks/events.py, with the published verifier and with `open`'s. A template fixes
# the types and the sentence, so the head has less to add to the verifier than it has for a relation.
_HEAD_WEIGHT, _BIAS = 0.4, -0.2
_LEAST_SCORE = 0.001  # The head is taken to be at least this unsure.
_LEAST_SECOND_LOOK, _EVEN = 0.05, 0.5
_LEAST_HALF_VERDICT = 1.5
_CLAIMS_A_SLOT = 3
_APPOSITION = regex.compile(r"[ )]*+(\([^()]*\))?[ (]*")  # As in `the provider (ISP) ihug`.


@dataclass(eq=False)
class _Sentence:
    """Its spans count from its own start.

    Attributes:
        types: The words for each type of entity.
        is_fixed: Whether the caller gave the spans, so that no others are sought.
        links: The head's score for each head, name of a relation, and tail.
    """

    text: str
    start: int
    spans: list[Span]
    types: dict[str, str]
    is_fixed: bool
    links: dict[tuple[Span, str, Span], float] = field(default_factory=dict)

    def of_type(self, label: str) -> list[Span]:
        return [span for span in self.spans if span.type == label]

    def words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def pairs(self, template: Template) -> list[tuple[Span, Span]]:
        """What could fill the first two slots."""
        ends = product(*(self.of_type(slot.type) for slot in template.slots[:2]))
        return [(a, b) for a, b in ends if not _overlap(a, b) and self.words(a) != self.words(b)]


_Case = tuple[_Sentence, Template]


@dataclass(eq=False)
class _Claim:
    """A template with spans in the slots of some numbers. `score` is first the head's, and then the final one."""

    sentence: _Sentence
    template: Template
    spans: dict[int, Span]
    score: float
    further: list["_Claim"] = field(default_factory=list)  # Each fills one more slot, its last.

    @property
    def last(self) -> tuple[int, Span]:
        return max(self.spans.items())

    @property
    def question(self) -> str:
        names = {number: self.sentence.words(span) for number, span in self.spans.items()}
        return QUESTION.format(premise=self.sentence.text, claim=self.template.claim(names))


@dataclass
class EventFinder:
    """Adds events to documents whose entities have been found.

    Attributes:
        answer: Runs the model on inputs, each with its question.
        judge: Gives the verifier's log-odds for each question. Without it, the head decides alone.
    """

    templates: Sequence[Template]
    answer: Callable[..., list[Document]]
    judge: Callable[[set[str]], dict[str, float]] | None
    threshold: float

    def __call__(self, documents: Sequence[Document], questions: Sequence[Any], are_fixed: Sequence[bool]) -> None:
        sentences = [list(_sentences(*each)) for each in zip(documents, questions, are_fixed, strict=True)]
        events = self._with_first_slots([sentence for each in sentences for sentence in each])
        self._fill_further_slots(events)
        by_sentence = _grouped(events, lambda event: event.sentence)
        for document, own in zip(documents, sentences, strict=True):
            _add_events(document, [event for sentence in own for event in by_sentence[sentence]])

    def _with_first_slots(self, sentences: Sequence[_Sentence]) -> list[_Claim]:
        """A sentence that seems to state an event and gives none is read again for the types of its first slots."""
        cases = list(product(sentences, self.templates))
        events = self._tried(cases)
        stood = {(event.sentence, event.template) for event in events}
        missed = {(s, t): s.pairs(t) for s, t in self._stated([case for case in cases if case not in stood])}
        wanted = [(s, slot.type, _is_short_of(s, t, slot.type)) for s, t in missed for slot in t.slots[:2]]
        self._look_again([each[:2] for each in wanted], needed={each[:2] for each in wanted if each[2]})
        return events + self._tried([(s, t) for (s, t), pairs in missed.items() if s.pairs(t) != pairs])

    def _stated(self, cases: Sequence[_Case]) -> list[_Case]:
        """Those with the template's own verb, or in which the verifier affirms that `Disney acquired something`."""
        hinted = {(s, t) for s, t in cases if hints_at(s.text, t.relation(1))}
        questions = {case: _half_filled(*case) for case in cases if case not in hinted}
        verdicts = self.judge({each for each in questions.values() if each}) if self.judge else {}
        return [case for case in cases if case in hinted or verdicts.get(questions[case], 0.0) > _LEAST_HALF_VERDICT]

    def _tried(self, cases: Sequence[_Case]) -> list[_Claim]:
        self._link((s, t.relation(1)) for s, t in cases if s.pairs(t))
        claims = self._judged([claim for s, t in cases for claim in self._proposals(s, t)])
        rivals = _grouped(claims, lambda claim: (claim.sentence, claim.template))
        return [event for each in rivals.values() for event in _distinct(each)]

    def _proposals(self, sentence: _Sentence, template: Template) -> Iterator[_Claim]:
        asks_for_plans = is_unreal(template.slots[0].before, template.slots[1].before, "")
        # The head underrates verbs that it never learnt, so less will do where the sentence has the template's own.
        least = _LEAST_SCORE if hints_at(sentence.text, template.relation(1)) else min(LEAST_PROPOSAL, self.threshold)
        claims, text = [], sentence.text
        for head, tail in sentence.pairs(template):
            score = sentence.links.get((head, template.relation(1), tail), 0.0)
            left, right = sorted((head, tail), key=lambda span: span.start)
            around = text[: left.start], text[left.end : right.start], text[right.end :]
            if score >= least and (asks_for_plans or not is_unreal(*around)):
                claims.append(_Claim(sentence, template, {0: head, 1: tail}, score))
        return (claim for each in _grouped(claims, lambda c: c.spans[1]).values() for claim in _best(each))

    def _fill_further_slots(self, events: Sequence[_Claim]) -> None:
        slots = [(event, number) for event in events for number in range(2, len(event.template.slots))]
        self._look_again((e.sentence, e.template.slots[n].type) for e, n in slots if not _candidates(e, n))
        self._link((e.sentence, e.template.relation(n)) for e, n in slots if _candidates(e, n))
        tried = [(event, _best(_candidates(event, number))) for event, number in slots]
        standing = set(self._judged([claim for _, claims in tried for claim in claims]))
        for event, claims in tried:
            event.further += _chosen([claim for claim in claims if claim in standing])
        for together in _grouped(events, lambda event: event.sentence).values():
            _settle_shared(together)

    def _look_again(
        self, wanted: Iterable[tuple[_Sentence, str]], needed: Container[tuple[_Sentence, str]] = ()
    ) -> None:
        """Ask for one type alone. The verifier does not check types, so only a needed slot takes a doubtful span."""
        asked = [(sentence, label) for sentence, label in dict.fromkeys(wanted) if not sentence.is_fixed]
        requests = [(sentence.text, Question({label: sentence.types[label]})) for sentence, label in asked]
        answers = self.answer(requests, open_threshold=_LEAST_SECOND_LOOK) if requests else []
        for (sentence, label), answer in zip(asked, answers, strict=True):
            new = {span: span.score or 0.0 for span in answer.entities if span not in sentence.spans}
            least = min(_EVEN, max([_LEAST_SECOND_LOOK, *new.values()])) if (sentence, label) in needed else _EVEN
            sentence.spans += [span for span, score in new.items() if score >= least]

    def _link(self, wanted: Iterable[tuple[_Sentence, str]]) -> None:
        requests, asked = [], _grouped(dict.fromkeys(wanted), lambda pair: pair[0])
        for sentence, pairs in asked.items():
            spans = [{"start": start, "end": end} for start, end in dict.fromkeys(map(_bounds, sentence.spans))]
            types = {label: words for label, words in sentence.types.items() if sentence.of_type(label)}
            question = Question(types, {name: name for name in sorted(name for _, name in pairs)})
            requests.append(({"text": sentence.text, "entities": spans}, question))
        answers = self.answer(requests, relation_threshold=_LEAST_SCORE) if requests else []
        for sentence, answer in zip(asked, answers, strict=True):
            spans_at = _grouped(sentence.spans, _bounds)
            for link in answer.relations:
                heads, tails = (spans_at[_bounds(answer.entities[end])] for end in (link.head, link.tail))
                sentence.links |= dict.fromkeys(product(heads, [link.type], tails), link.score or 0.0)

    def _judged(self, claims: Sequence[_Claim]) -> list[_Claim]:
        """Those that reach the threshold."""
        if self.judge:
            verdicts = self.judge({claim.question for claim in claims})
            for claim in claims:
                odds = verdicts[claim.question] + _HEAD_WEIGHT * log_odds(claim.score, _LEAST_SCORE) + _BIAS
                claim.score = sigmoid(odds)
        return [claim for claim in claims if claim.score >= self.threshold]


def _sentences(document: Document, question: Question, is_fixed: bool) -> Iterator[_Sentence]:
    """Those with an entity."""
    if not document.entities:
        return
    sentences = Sentences(document)
    for _, group in groupby(sorted(document.entities, key=_bounds), sentences.number_of):
        start, end = sentences.around(spans := list(group))
        own = [_moved(span, -start) for span in spans]
        yield _Sentence(document.text[start:end], start, own, question.entities, is_fixed)


def _half_filled(sentence: _Sentence, template: Template) -> str:
    """The question for a sentence that can fill only one of the first two slots. For any other it is empty."""
    fillers = [(number, span) for number in (0, 1) for span in sentence.of_type(template.slots[number].type)]
    if not fillers or sentence.pairs(template):
        return ""
    number, span = fillers[0]
    names = dict(enumerate(UNNAMED)) | {number: sentence.words(span)}
    return QUESTION.format(premise=sentence.text, claim=template.claim(names))


def _is_short_of(sentence: _Sentence, template: Template, label: str) -> bool:
    names = {sentence.words(span) for span in sentence.of_type(label)}
    return len(names) < sum(slot.type == label for slot in template.slots[:2])


def _distinct(rivals: Sequence[_Claim]) -> list[_Claim]:
    """Two things make one event, under whichever of their names and whichever way round they fit best."""
    sentence, kept = rivals[0].sentence, list[_Claim]()

    def is_same(one: Span, other: Span) -> bool:
        gap = sentence.text[min(one.end, other.end) : max(one.start, other.start)]
        return sentence.words(one) == sentence.words(other) or bool(_APPOSITION.fullmatch(gap))

    for claim in sorted(rivals, key=lambda claim: -claim.score):
        orders = (order for other in kept for order in permutations(other.spans.values()))
        if not any(all(map(is_same, claim.spans.values(), order)) for order in orders):
            kept.append(claim)
    return kept


def _candidates(event: _Claim, number: int) -> list[_Claim]:
    """The link may come from either of the first two slots: a price is of what was bought, a date of who died."""
    sentence, name, ends = event.sentence, event.template.relation(number), event.spans.values()
    free = (s for s in sentence.of_type(event.template.slots[number].type) if not any(_overlap(s, e) for e in ends))
    scored = ((span, max(sentence.links.get((end, name, span), 0.0) for end in ends)) for span in free)
    return [replace(event, spans=event.spans | {number: span}, score=score, further=[]) for span, score in scored]


def _chosen(claims: Sequence[_Claim]) -> list[_Claim]:
    """The best filler of a slot, or all if they are a list, as in `from Index and Accel`."""
    ordered = sorted(claims, key=lambda claim: claim.last[1].start)
    gaps = [left.sentence.text[left.last[1].end : right.last[1].start] for left, right in pairwise(ordered)]
    return ordered if gaps and joins_a_list(gaps) else _best(claims)[:1]


def _settle_shared(events: Sequence[_Claim]) -> None:
    """A span has one role in an event. Events with no name in common share only what stands before them both."""
    owners: defaultdict[tuple[int, int], list[_Claim]] = defaultdict(list)
    for event, claim in sorted(((e, c) for e in events for c in e.further), key=lambda pair: -pair[1].score):
        span = claim.last[1]
        for owner in owners[_bounds(span)]:
            mine, theirs = ({*map(_bounds, each.spans.values())} for each in (event, owner))
            if owner is event or (mine.isdisjoint(theirs) and span.start > min(mine | theirs)[0]):
                event.further.remove(claim)
                break
        else:
            owners[_bounds(span)].append(event)


def _add_events(document: Document, claims: Sequence[_Claim]) -> None:
    """What a second look found joins the entities, unless one of those has the same words."""
    places = {_bounds(span): index for index, span in enumerate(document.entities)}
    count = len(document.entities)

    def argument(claim: _Claim, number: int) -> Argument:
        span = _moved(claim.spans[number], claim.sentence.start)
        if places.setdefault(_bounds(span), len(document.entities)) == len(document.entities):
            document.entities.append(span)
        return Argument(claim.template.slots[number].role, places[_bounds(span)], score=claim.score)

    for event in sorted(claims, key=lambda c: (c.sentence.start, c.spans[0].start, c.spans[1].start)):
        arguments = [argument(event, 0), argument(event, 1), *(argument(each, each.last[0]) for each in event.further)]
        document.events.append(Event(event.template.type, None, arguments, event.score))
    if len(document.entities) > count:
        _restore_reading_order(document)


def _restore_reading_order(document: Document) -> None:
    order = sorted(enumerate(document.entities), key=lambda item: (item[1].start, -item[1].end))
    places = {old: new for new, (old, _) in enumerate(order)}
    document.entities, document.events = [span for _, span in order], move_events(document.events, places)
    document.relations = [replace(r, head=places[r.head], tail=places[r.tail]) for r in document.relations]


def _grouped(items: Iterable[Any], key: Callable[[Any], Any]) -> defaultdict[Any, list[Any]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _best(claims: Iterable[_Claim]) -> list[_Claim]:
    return sorted(claims, key=lambda claim: -claim.score)[:_CLAIMS_A_SLOT]


def _bounds(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _moved(span: Span, by: int) -> Span:
    return replace(span, start=span.start + by, end=span.end + by)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
