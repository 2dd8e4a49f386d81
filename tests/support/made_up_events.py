"""Documents with events, and scripted models that find some."""

import re
from dataclasses import replace
from functools import cache
from itertools import permutations
from random import Random

from tiny import find, labelled, named_model

from asp_hf import Argument, Document, Event, Relation, Span
from asp_hf.processing import prediction, verification
from asp_hf.processing.inputs import read_input


def with_events(text, entities, *events):
    """An event is `(type, trigger, (role, entity), ...)`; a third item in a role is the index of a nested event."""
    made = [Event(kind, trigger, [Argument(*role) for role in roles]) for kind, trigger, *roles in events]
    return replace(labelled(text, entities), events=made)


HIRING = with_events(
    "Acme hired Ana and Bo, which angered Cy.",
    [("Acme", "ORG"), ("hired", "Hire"), ("Ana", "PER"), ("Bo", "PER"), ("angered", "Anger"), ("Cy", None)],
    ("Hire", 1, ("Employer", 0), ("Employee", 2), ("Employee", 3)),
    ("Anger", 4, ("Cause", 1, 0), ("Victim", 5)),
)


def random_events(seed):
    """Triggers of one or two words, repeated and numbered roles, untyped arguments, and events inside events."""
    random = Random(seed)
    document = Document.from_words([random.choices(["a", "bb", "é", "上海"], k=12)], id=f"d{seed}")
    starts = sorted(random.sample(range(11), 8))
    bounds = [(document.words[start].start, document.words[start + random.randrange(2)].end) for start in starts]
    triggers = random.sample(range(8), 3)
    types = [random.choice(["Buy", "Life:Die"] if index in triggers else ["A", "B"]) for index in range(8)]
    events = []
    for trigger in triggers:
        ends = random.sample(sorted({*range(8)} - {trigger}), random.randrange(5))
        inner = [triggers.index(end) if end in triggers else None for end in ends]
        roles = random.choices(["Theme", "ARG0", "ARG1", "ARG2"], k=len(ends))
        events.append(Event(types[trigger], trigger, list(map(Argument, roles, ends, inner))))
    used = {argument.entity for event in events for argument in event.arguments} - {*triggers}
    types = [None if index in used and random.random() < 0.3 else label for index, label in enumerate(types)]
    return replace(document, entities=[Span(*b, t) for b, t in zip(bounds, types, strict=True)], events=events)


def meaning(document):
    """What the events say, whatever the order of the lists."""

    def role(argument):
        inner = None if argument.event is None else document.events[argument.event].type
        return argument.role, document.entities[argument.entity], inner

    return {
        (
            event.type,
            None if event.trigger is None else document.entities[event.trigger],
            *sorted(map(role, event.arguments), key=str),
        )
        for event in document.events
    }


DEAL = {"deal": "{buyer:company} acquired {target:company} for {price:money} on {date}"}
_TYPES = {"company": "Acme|Zed|Norvik|Halden|=Sum", "money": r"[$£]\d+", "date": r"\w+day", "person": "Ana|Bo"}


def script_models(monkeypatch, true, doubtful="Rojo", chains=()):
    """Patterns find the entities, the head proposes every link, and the verifier affirms just the `true` claims.

    A `doubtful` company is found only at a low threshold. Returns the list of the claims that get asked.
    """
    claims = []

    def read(value, question, open_threshold=None, **_):
        document, given = read_input(value, "entities")
        if question is None:
            return replace(document, clusters=[[replace(find(document.text, w), score=0.9) for w in c] for c in chains])
        types = _TYPES | {"company": f"{_TYPES['company']}|{doubtful}"} if open_threshold or given else _TYPES
        matches = ((label, m) for label in question.entities for m in re.finditer(types[label], document.text))
        spans = sorted((Span(*match.span(), label, 0.9) for label, match in matches), key=lambda span: span.start)
        spans = [span for span in spans if given is None or Span(span.start, span.end) in given]
        pairs = permutations(range(len(spans)), 2)
        links = [Relation(h, t, name, 0.6 if h < t else 0.2) for h, t in pairs for name in question.relations]
        return question.admit(replace(document, entities=spans, relations=links))

    def ask(model, questions, precision):
        asked = {question: re.search(r"Hypothesis: (.*)\.\n", question)[1] for question in questions}
        claims.extend(asked.values())
        return {question: 5.0 if claim in true else -5.0 for question, claim in asked.items()}

    monkeypatch.setattr(prediction._Reader, "_answer", lambda _, requests, **more: [read(*r, **more) for r in requests])
    monkeypatch.setattr(prediction, "ask", ask)
    monkeypatch.setattr(verification, "ask", ask)
    return claims


@cache
def verified_model():
    return named_model(verifier="scripted")
