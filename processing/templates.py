"""An event that is asked for as a sentence with slots: `{buyer:company} acquired {target:company} for {price}`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import regex

from .document import DataError
from .english_templates import split_at_joint

_EXAMPLE = "{buyer:company} acquired {target:company} for {price:money}"
_LONGEST_TEMPLATE = 300
_BRACES = regex.compile(r"\{[^{}]*\}|[{}]")


class Slot(NamedTuple):
    """A role, the type of entity that fills it, and the words that come and go with it."""

    role: str
    type: str
    before: str
    after: str


@dataclass(frozen=True)
class Template:
    """The first two slots are needed, and the rest are optional."""

    type: str
    slots: tuple[Slot, ...]

    @classmethod
    def parse(cls, name: str, text: str) -> Self:
        def fail(offset: int, cause: str) -> DataError:
            place = f"{text[:offset]} <HERE> {text[offset:]}".strip()
            return DataError(f"the template of {name!r}, at character {offset + 1}: {cause}: {place}")

        slots: list[Slot] = []
        end = 0
        for match in _BRACES.finditer(text):
            words, end = text[end : match.start()], match.end()
            role, colon, label = (part.strip() for part in match[0][1:-1].partition(":"))
            if cause := next(_faults(match[0], role, colon, label, words, slots), None):
                raise fail(match.start(), cause)
            if len(slots) > 1:
                after, words = split_at_joint(words)
                slots[-1] = slots[-1]._replace(after=after)
            slots.append(Slot(role, label or role, words, ""))
        if len(slots) < 2:
            raise fail(len(text), f"an event needs two slots or more, as in {_EXAMPLE}")
        return cls(name, (*slots[:-1], slots[-1]._replace(after=text[end:].rstrip(" .!\n"))))

    def relation(self, number: int) -> str:
        """The name under which the link head is asked for a slot: `acquired`, and then `acquired for`."""
        verb = self.slots[1].before
        if number > 1:
            verb = f"{split_at_joint(verb)[0] or verb} {self.slots[number].before}"
        return " ".join(regex.findall(r"\w[\w'’]*", verb)).lower()

    def claim(self, names: Mapping[int, str]) -> str:
        """The sentence with these names in the slots of these numbers, and without the other slots."""
        filled = (self.slots[n].before + name + self.slots[n].after for n, name in sorted(names.items()))
        return " ".join("".join(filled).split())


def read_templates(events: Any) -> list[Template]:
    if events is None:
        return []
    if not isinstance(events, Mapping) or not all(isinstance(each, str) for pair in events.items() for each in pair):
        raise DataError(f'events must map each type of event to a template, as in {{"deal": "{_EXAMPLE}"}}')
    for name, text in events.items():
        if not name.strip():
            raise DataError("one of the events has a blank type; give it a name")
        if len(text) > _LONGEST_TEMPLATE:
            raise DataError(f"the template of {name!r} is longer than {_LONGEST_TEMPLATE} characters")
    return [Template.parse(name, text) for name, text in events.items()]


def with_slot_types(labels: Any, templates: Iterable[Template]) -> Any:
    """The labels, and the types of the slots that they lack. What is no list of labels is left to be refused."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        return labels
    types = dict.fromkeys(slot.type for template in templates for slot in template.slots)
    return {**types, **labels} if isinstance(labels, Mapping) else [*labels, *(t for t in types if t not in labels)]


def _faults(braces: str, role: str, colon: str, label: str, words: str, earlier: list[Slot]) -> Iterator[str]:
    if len(braces) == 1:
        yield "this { is never closed" if braces == "{" else "this } closes no slot"
    if not role or (colon and not label) or ":" in label:
        yield "a slot is {role} or {role:type}"
    if any(slot.role == role for slot in earlier):
        yield f"the role {role!r} is repeated; tell the two apart, as in {{buyer:company}} and {{target:company}}"
    if len(earlier) == 1 and not regex.search(r"\p{L}", words):
        yield "the words between the first two slots must say what happened"
