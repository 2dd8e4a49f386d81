"""The facts of a passage, which the models read with names in place of its pronouns and descriptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

from ..processing.document import Document, Span
from ..processing.english_pronouns import in_place_of
from ..processing.questions import Question
from .identities import Identity


class Argument(NamedTuple):
    span: Span
    identity: Identity
    is_pronoun: bool


class Fact(NamedTuple):
    head: Argument
    type: str
    tail: Argument
    score: float


@dataclass
class Passage:
    """A stretch of a document's text, and the mentions in it, in reading order."""

    text: str
    start: int
    end: int
    mentions: Sequence[Argument]

    def as_input(self) -> dict[str, Any]:
        """`She founded Halden` becomes `Marta Olsen founded Halden`, with a span for each mention."""
        text, position, spans = "", self.start, []
        for span, identity, is_pronoun in self.mentions:
            text += self.text[position : span.start]
            if is_pronoun:
                name = identity.spellings.most_common(1)[0][0]
                spans.append({"start": len(text), "end": len(text) + len(name)})
                text, position = text + in_place_of(self.text, span.start, span.end, name), span.end
            else:  # Its words come with the next stretch, since another name may lie inside it.
                spans.append({"start": len(text), "end": len(text) + span.end - span.start})
                position = span.start
        return {"text": text + self.text[position : self.end], "entities": spans}

    def admissible(self, question: Question) -> dict[str, Any]:
        """The part of the question that two different things in this passage could answer, as `predict` takes it."""
        identities = list(dict.fromkeys(mention.identity for mention in self.mentions))
        pairs = {(head.type, tail.type) for head, tail in permutations(identities, 2)}
        labels = {label: words for label, words in question.entities.items() if any(label in pair for pair in pairs)}
        relations = {
            label: (_among(question.ends[label][0], labels), words, _among(question.ends[label][1], labels))
            for label, words in question.relations.items()
            if any(question.allows(head, label, tail) for head, tail in pairs)
        }
        return {"labels": labels, "relations": relations}

    def facts(self, answer: Document, question: Question) -> Iterator[Fact]:
        for link in answer.relations:
            head, tail = self.mentions[link.head], self.mentions[link.tail]
            if question.allows(head.identity.type, link.type, tail.identity.type):
                yield Fact(head, link.type, tail, link.score or 0.0)


def _among(types: Sequence[str], labels: dict[str, str]) -> list[str]:
    return [label for label in types if label in labels]
