"""Documents with events."""

from dataclasses import replace
from random import Random

from tiny import labelled

from asp_hf import Argument, Document, Event, Span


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
