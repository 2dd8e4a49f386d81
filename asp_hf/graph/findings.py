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
from .facts import Argument, Fact, has_stray_possessive, likeliest, with_ends
from .identities import Identity, identify
from .verification import JUDGE, Verifier, claim_of
from .vocabulary import SHARED_SENTENCES

_WINDOWS_AT_ONCE = 128


@dataclass
class Findings:
    """What one document says."""

    document: Document
    sentences: Sentences
    identities: list[Identity]
    facts: list[Fact] = field(default_factory=list)

    def mentions(self) -> list[Argument]:
        """In reading order."""
        names = [Argument(span, identity, False) for identity in self.identities for span in identity.names]
        pronouns = [Argument(span, identity, True) for identity in self.identities for span in identity.pronouns]
        return sorted(names + pronouns, key=lambda mention: mention.span.start)

    def meetings(self) -> list[list[Argument]]:
        """The mentions of each sentence that has two identities or more."""
        groups = (list(group) for _, group in groupby(self.mentions(), lambda m: self.sentences.number_of(m.span)))
        return [group for group in groups if len({mention.identity for mention in group}) > 1]


class Reader:
    """The models, and what is asked of them. A model with fixed labels finds them all, and its results are filtered."""

    def __init__(
        self,
        model: Any,
        coref: Any,
        labels: NamedLabels | None,
        relations: NamedLabels | None,
        threshold: float,
        aliases: Aliases | None,
        verify: bool | None,
    ) -> None:
        if model.config.task == "coref" or (coref is not None and coref.config.task != "coref"):
            raise ValueError("A graph needs a `model` that finds entities, and as `coref` one for coreference or None.")
        self.model, self.coref, self.threshold, self.aliases = model, coref, threshold, aliases
        self.is_by_name = model.config.named_labels
        if verify is None:
            verify = self.is_by_name and model.config.provenance.get("backbone") in (JUDGE, "google/flan-t5-large")
        self.verifier = Verifier(model.device) if verify else None
        ask = model.processor.question if self.is_by_name else self._among_own_labels
        self.question = ask("", labels, relations)

    def __call__(self, documents: Iterable[Document]) -> Iterator[Findings]:
        for group in in_groups(documents, _WINDOWS_AT_ONCE):
            found = list(map(self._identified, self._extract(group, {}), self._link(group)))
            (self._relate if self.question.relations else _introduce)(found)
            yield from found

    def _among_own_labels(self, _: str, labels: NamedLabels | None, relations: NamedLabels | None) -> Question:
        own = (self.model.config.entity_labels or ["entity"], self.model.config.relation_labels)
        question = Question.of(own[0] if labels is None else labels, own[1] if relations is None else relations, {})
        for asked, known in zip((question.entities, question.relations), own, strict=True):
            if unknown := [label for label in asked if label not in known]:
                raise ValueError(f"This model has no label {unknown[0]!r}; choose among {known}, or use `open`.")
        return question

    def _extract(self, inputs: Sequence[Any], relations: Mapping[str, str]) -> Iterator[Document]:
        named: dict[str, Any] = {"labels": self.question.entities, "relations": relations} if self.is_by_name else {}
        return predict(self.model, self.model.processor, inputs, threshold=self.threshold, **named)

    def _link(self, documents: Sequence[Document]) -> Iterable[Document]:
        if self.coref is None:
            return [document.unlabelled() for document in documents]
        return predict(self.coref, self.coref.processor, documents, threshold=self.threshold, aliases=self.aliases)

    def _identified(self, extracted: Document, linked: Document) -> Findings:
        document = extracted.keep_entities(lambda span: span.type is None or span.type in self.question.entities)
        sentences = Sentences(document)
        return Findings(
            document, sentences, identify(replace(document, clusters=linked.clusters), sentences, self.aliases)
        )

    def _relate(self, found: Sequence[Findings]) -> None:
        """Pronouns are given to the model as spans, so `She founded Halden` is a fact about whoever she is."""
        mentions = [findings.mentions() for findings in found]
        spans = ([{"start": m.span.start, "end": m.span.end} for m in each] for each in mentions)
        inputs = [f.document.unlabelled().to_dict() | {"entities": each} for f, each in zip(found, spans, strict=True)]
        answers = self._extract(inputs, self.question.relations)
        for findings, each, related in zip(found, mentions, answers, strict=True):
            facts = [Fact(each[link.head], link.type, each[link.tail], link.score or 0.0) for link in related.relations]
            facts = [with_ends(fact) for fact in facts if self._may_hold(fact, findings)]
            facts = self._verified(self._likely(facts), findings)
            findings.facts = self._likely(likeliest(facts, findings.sentences) if self.is_by_name else facts)

    def _likely(self, facts: Iterable[Fact]) -> list[Fact]:
        return [fact for fact in facts if fact.score >= self.threshold]

    def _verified(self, facts: list[Fact], findings: Findings) -> list[Fact]:
        if self.verifier is None:
            return facts
        text, around = findings.document.text, findings.sentences.around
        claims = [
            claim_of(f, self.question.relations[f.type], text, *around([f.head.span, f.tail.span])) for f in facts
        ]
        return [f._replace(score=f.score * sure) for f, sure in zip(facts, self.verifier(claims), strict=True)]

    def _may_hold(self, fact: Fact, findings: Findings) -> bool:
        """A pronoun has the type of its identity, not the one that the model guesses for the word."""
        head, label, tail, _ = fact
        # Between sentences, a model that reads labels by name mostly finds what neither of them states.
        is_apart = self.is_by_name and findings.sentences.number_of(head.span) != findings.sentences.number_of(
            tail.span
        )
        is_allowed = self.question.allows(head.identity.type, label, tail.identity.type)
        return is_allowed and not is_apart and not has_stray_possessive(findings.document.text, fact)


def _introduce(found: Sequence[Findings]) -> None:
    """A fact for each two identities in a sentence, by the surest mention of each."""
    for findings in found:
        for mentions in findings.meetings():
            present = {m.identity: m for m in sorted(mentions, key=lambda m: (not m.is_pronoun, m.span.score))}
            for one, other in combinations(present.values(), 2):
                score = min(one.span.score or 0.0, other.span.score or 0.0)
                findings.facts.append(Fact(one, SHARED_SENTENCES, other, score))
