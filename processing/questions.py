"""The labels that a caller names, and the prompt in which the encoder reads them."""

import warnings
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import regex

from .document import DataError, Document, Span
from .pieces import Speller

# A list of labels, or a mapping from each to the words that the model should read in its place.
NamedLabels = Iterable[str] | Mapping[str, Any]
Ends = tuple[list[str], list[str]]

_LONGEST_LABEL = 300  # Every window reads every label, and a long one crowds the others out.
# Two small letters come before a joint, so that `iPhone` and `mRNA` stay whole.
_JOINT = regex.compile(r"[\s_-]+|(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")


def as_words(label: str) -> str:
    """`works_for`, `WorksFor` and `WORKS-FOR` all read `works for`, as the names did in training."""
    return " ".join(filter(None, _JOINT.split(label))).lower()


class Prompt(NamedTuple):
    """The pieces before the text, and for each the number, from 1, of the name that it spells; otherwise 0."""

    entity_labels: list[str]
    input_ids: list[int]
    entity_names: list[int]
    relation_names: list[int]


@dataclass
class Question:
    """What is asked of one text.

    Attributes:
        entities: The words for each label, sorted by the words so that the caller's order changes nothing.
        relations: Likewise.
        ends: For each relation, the types that its head and its tail may have.
        nominees: If there are too many labels, what was found with each part of them, in reading order. A window is
            then asked the `size` likeliest types of those in it.
    """

    entities: dict[str, str]
    relations: dict[str, str] = field(default_factory=dict)
    ends: dict[str, Ends] = field(default_factory=dict)
    nominees: list[Span] | None = None
    size: int = 0

    @classmethod
    def of(cls, labels: NamedLabels, relations: NamedLabels, usual_names: Mapping[str, str]) -> Self:
        """Check what the caller gave. A label without a description takes that in `usual_names`, or is its own."""
        entities, described, ends = _as_mapping(labels, "labels"), {}, {}
        if not entities:
            raise DataError('name the labels to find, as in labels=["person", "city"] or --labels person city')
        for relation, value in _as_mapping(relations, "relations").items():
            head, described[relation], tail = _parts(relation, value)
            ends[relation] = (_end(relation, head, entities), _end(relation, tail, entities))
        return cls(_worded(entities, usual_names), _worded(described, usual_names), ends)

    @property
    def asked(self) -> dict[str, list[str]]:
        return {"entities": list(self.entities), "relations": list(self.relations)}

    def check_readable(self, speller: Speller, learnt: Collection[str]) -> None:
        """A label of which the backbone knows no letter asks for nothing, unless examples have taught it."""
        for label, words in (*self.entities.items(), *self.relations.items()):
            if label not in learnt and {*speller.spell_name(words)} <= {speller.unknown, speller.word_start}:
                raise DataError(f"the backbone cannot read the label {label!r}; map it to English words")

    def within(self, start: int, end: int) -> Self:
        """What is asked of the window with these characters."""
        if self.nominees is None:
            return self
        first, stop = (bisect_left(self.nominees, offset, key=lambda span: span.start) for offset in (start, end))
        ranked = sorted(self.nominees[first:stop], key=lambda span: -(span.score or 0))
        # Where nothing was found, any labels will do.
        chosen = (list(dict.fromkeys(span.type for span in ranked)) or list(self.entities))[: self.size]
        return replace(self, entities={label: words for label, words in self.entities.items() if label in chosen})

    def prompt(self, speller: Speller) -> Prompt:
        """As in `entities: city, person; relations: born in;`."""
        parts = [(text, number, 0) for text, number in _listed("entities:", self.entities.values())]
        parts += [(text, 0, number) for text, number in _listed("relations:", self.relations.values())]
        prompt = Prompt(list(self.entities), [], [], [])
        for text, entity, relation in parts:
            pieces = speller.spell_name(text)
            if (entity or relation) and speller.unknown in pieces:
                warnings.warn(f"The backbone cannot read the label {text!r}; map it to other words.", stacklevel=1)
            prompt.input_ids.extend(pieces)
            prompt.entity_names.extend([entity] * len(pieces))
            prompt.relation_names.extend([relation] * len(pieces))
        return prompt

    def allows(self, head: str | None, relation: str, tail: str | None) -> bool:
        heads, tails = self.ends.get(relation, (self.entities, self.entities))
        return relation in self.relations and head in heads and tail in tails

    def admit(self, document: Document) -> Document:
        """Note what was asked in the document, and drop its relations whose ends have other types than were named."""

        types = [span.type for span in document.entities]
        document.relations = [r for r in document.relations if self.allows(types[r.head], r.type, types[r.tail])]
        document.asked = self.asked
        return document


def _as_mapping(labels: NamedLabels, keyword: str) -> dict[str, Any]:
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise DataError(f"{keyword} must be a list of names, such as [{str(labels)!r}], or a mapping")
    mapping = {}
    for label in labels:
        if not isinstance(label, str):
            raise DataError(f"{keyword} must be strings, and {label!r} is none")
        if not label.strip():
            raise DataError(f"one of the {keyword} is blank; give it a name, or leave it out")
        if label in mapping:
            raise DataError(f"{label!r} is repeated in the {keyword}; name it once")
        mapping[str(label)] = labels[label] if isinstance(labels, Mapping) else None
    return mapping


def _parts(relation: str, value: Any) -> tuple[Any, Any, Any]:
    """The head's types, the description and the tail's types, each None if it is not given."""
    if not isinstance(value, tuple | list):
        return None, value, None
    if len(value) not in (2, 3):
        raise DataError(f"map {relation!r} to a description, (head, tail) or (head, description, tail), not {value!r}")
    return value[0], value[1] if len(value) == 3 else None, value[-1]


def _end(relation: str, types: Any, labels: Collection[str]) -> list[str]:
    if types is None:
        return list(labels)
    types = list(types) if isinstance(types, tuple | list | set | frozenset) else [types]
    if unknown := [name for name in types if not isinstance(name, str) or name not in labels]:
        raise DataError(f"an end of {relation!r} has the type {unknown[0]!r}; add that to the labels {list(labels)}")
    return types


def _worded(descriptions: Mapping[str, Any], usual_names: Mapping[str, str]) -> dict[str, str]:
    label_of: dict[str, str] = {}
    for label, description in descriptions.items():
        description = usual_names.get(label, label) if description is None else description
        if isinstance(description, str) and len(description) > _LONGEST_LABEL:
            raise DataError(f"the label {label[:30]!r} is longer than {_LONGEST_LABEL} characters; use a few words")
        if not isinstance(description, str) or not regex.search(r"[^\s\p{C}]", words := as_words(description)):
            raise DataError(f"the label {label!r} is blank to the model; map it to some words that describe it")
        if label_of.setdefault(words, label) != label:
            raise DataError(
                f"{words!r} is repeated: {label_of[words]!r} and {label!r} both read so; "
                "leave one out, or map each to a description of its own"
            )
    return {label: words for words, label in sorted(label_of.items())}


def _listed(title: str, names: Collection[str]) -> list[tuple[str, int]]:
    parts = []
    for number, name in enumerate(names, start=1):
        parts += [(title if number == 1 else ",", 0), (name, number)]
    return [*parts, (";", 0)] if names else []
