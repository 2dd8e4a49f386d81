"""Run the models over a stream of documents: entities, then coreference, then relations between what those found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby
from typing import Any

from ..processing.aliases import Aliases
from ..processing.document import Document
from ..processing.prediction import in_groups, predict
from ..processing.questions import NamedLabels, Question
from ..processing.sentences import Sentences
from .events import Happening, happenings
from .facts import Argument, Fact, Passage
from .identities import Identity, identify
from .vocabulary import SHARED_SENTENCES

_WINDOWS_AT_ONCE = 128
_EVEN = 0.5
_LEAST_EDGE_BY_NAME = 0.7  # A fact has a chance in each sentence that repeats its pair, and so has an error.


@dataclass
class Findings:
    """What one document says."""

    document: Document
    sentences: Sentences
    identities: list[Identity]
    facts: list[Fact] = field(default_factory=list)
    events: list[Happening] = field(default_factory=list)

    def mentions(self) -> list[Argument]:
        """In reading order."""
        names = [Argument(span, identity, False) for identity in self.identities for span in identity.names]
        pronouns = [Argument(span, identity, True) for identity in self.identities for span in identity.pronouns]
        named = {offset for name in names for offset in range(name.span.start, name.span.end)}
        # The `His` of `His Dark Materials` stands for nobody.
        pronouns = [each for each in pronouns if named.isdisjoint(range(each.span.start, each.span.end))]
        return sorted(names + pronouns, key=lambda mention: mention.span.start)

    def meetings(self) -> list[list[Argument]]:
        """The mentions of each sentence that has two identities or more."""
        groups = (list(group) for _, group in groupby(self.mentions(), lambda m: self.sentences.number_of(m.span)))
        return [group for group in groups if len({mention.identity for mention in group}) > 1]

    def passages(self, by_sentence: bool) -> Iterator[Passage]:
        """Between sentences, a model that reads labels by name mostly finds what neither of them states."""
        for mentions in self.meetings() if by_sentence else filter(None, [self.mentions()]):
            yield Passage(self.document.text, *self.sentences.around([each.span for each in mentions]), mentions)


class Reader:
    """The models, and what is asked of them. A model with fixed labels finds them all, and its results are filtered."""

    def __init__(
        self,
        model: Any,
        coref: Any,
        labels: NamedLabels | None,
        relations: NamedLabels | None,
        threshold: float | None,
        aliases: Aliases | None,
        verify: bool | None,
        events: Mapping[str, str] | None = None,
    ) -> None:
        if model.config.task == "coref" or (coref is not None and coref.config.task != "coref"):
            raise ValueError("A graph needs a `model` that finds entities, and as `coref` one for coreference or None.")
        self.model, self.coref, self.aliases = model, coref, aliases
        self.threshold = self.least_edge = _EVEN if threshold is None else threshold
        if threshold is None and model.config.named_labels and not model.config.relation_labels:
            self.least_edge = _LEAST_EDGE_BY_NAME
        self.is_by_name, self.verify, self.events = model.config.named_labels, verify, events
        ask = model.processor.question if self.is_by_name else self._among_own_labels
        self.question = ask("", labels, relations)

    def __call__(self, documents: Iterable[Document]) -> Iterator[Findings]:
        for group in in_groups(documents, _WINDOWS_AT_ONCE):
            found = list(map(self._identified, self._extract(group), self._link(group)))
            (self._relate if self.question.relations else _introduce)(found)
            if self.events or self.model.config.event_labels:
                self._find_events(found)
            yield from found

    def _among_own_labels(self, _: str, labels: NamedLabels | None, relations: NamedLabels | None) -> Question:
        own = (self.model.config.entity_labels or ["entity"], self.model.config.relation_labels)
        question = Question.of(own[0] if labels is None else labels, own[1] if relations is None else relations, {})
        for asked, known in zip((question.entities, question.relations), own, strict=True):
            if unknown := [label for label in asked if label not in known]:
                raise ValueError(f"This model has no label {unknown[0]!r}; choose among {known}, or use `open`.")
        return question

    def _extract(self, documents: Sequence[Document]) -> Iterator[Document]:
        named: dict[str, Any] = {"labels": self.question.entities, "relations": []} if self.is_by_name else {}
        return predict(self.model, self.model.processor, documents, threshold=self.threshold, verify=False, **named)

    def _link(self, documents: Sequence[Document]) -> Iterable[Document]:
        if self.coref is None:
            return [document.unlabelled() for document in documents]
        return predict(self.coref, self.coref.processor, documents, threshold=self.threshold, aliases=self.aliases)

    def _identified(self, extracted: Document, linked: Document) -> Findings:
        types = {None, *self.question.entities} - {*self.model.config.event_labels}  # A trigger names nothing.
        document = extracted.keep_entities(lambda span: span.type in types)
        sentences = Sentences(document)
        return Findings(
            document, sentences, identify(replace(document, clusters=linked.clusters), sentences, self.aliases)
        )

    def _relate(self, found: Sequence[Findings]) -> None:
        """Read a second time, and only the passages in which some relation could hold."""
        readings = []
        for findings in found:
            for passage in findings.passages(by_sentence=self.is_by_name):
                if (asked := passage.admissible(self.question))["relations"]:
                    readings.append((findings, passage, passage.as_input() | (asked if self.is_by_name else {})))
        inputs = (value for *_, value in readings)
        answers = predict(self.model, self.model.processor, inputs, threshold=self.least_edge, verify=self.verify)
        for (findings, passage, _), answer in zip(readings, answers, strict=True):
            findings.facts += passage.facts(answer, self.question)

    def _find_events(self, found: Sequence[Findings]) -> None:
        """The slots have types of their own, so the texts are read afresh."""
        whole = [Passage(each.document.text, 0, len(each.document.text), each.mentions()) for each in found]
        texts = (passage.as_input()["text"] for passage in whole)
        options: dict[str, Any] = {"events": self.events, "threshold": self.threshold, "verify": self.verify}
        answers = predict(self.model, self.model.processor, texts, **options)
        for findings, passage, answer in zip(found, whole, answers, strict=True):
            findings.events += happenings(passage, answer)


def _introduce(found: Sequence[Findings]) -> None:
    """A fact for each two identities in a sentence, by the surest mention of each."""
    for findings in found:
        for mentions in findings.meetings():
            present = {m.identity: m for m in sorted(mentions, key=lambda m: (not m.is_pronoun, m.span.score))}
            for one, other in combinations(present.values(), 2):
                score = min(one.span.score or 0.0, other.span.score or 0.0)
                findings.facts.append(Fact(one, SHARED_SENTENCES, other, score))
