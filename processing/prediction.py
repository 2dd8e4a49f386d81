"""Run a model over any number of inputs in bounded memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from .aliases import Aliases, read_aliases
from .document import Document, Span
from .event_finding import EventFinder
from .event_links import links_as_events
from .inputs import Input, each_input, own_labels
from .questions import NamedLabels, Question, as_words
from .rounds import Request, answer_in_rounds, with_spans
from .templates import Template, read_templates, with_slot_types
from .verification import LEAST_PROPOSAL, ask, verify_relations

if TYPE_CHECKING:
    from .processing_asp import ASPProcessor

# Inputs are read this many batches ahead, so that windows of like length can share a batch.
_BATCHES_AHEAD = 32
_CHARACTERS_A_WINDOW = 500
_EVEN = 0.5
_LEAST_OPEN = 0.001  # With no floor, every word would open a span.


def predict(
    model: Any,
    processor: "ASPProcessor",
    inputs: Iterable[Input],
    *,
    batch_size: int = 16,
    labels: NamedLabels | None = None,
    relations: NamedLabels | None = None,
    events: Mapping[str, str] | None = None,
    threshold: float | None = None,
    verify: bool | None = None,
    aliases: Aliases | None = None,
    separate_names: bool | None = None,
    **options: Any,
) -> Iterator[Document]:
    """The document of each input, in order.

    Args:
        labels: The types of entity to find, for a model that reads them by name. A mapping gives each a description.
        relations: Likewise. A mapping may also give `(head type, tail type)` or `(head type, description, tail type)`.
        events: A template for each type of event, as in `{"deal": "{buyer:company} acquired {target:company}"}`.
        threshold: The least score of an entity, a relation, an event or a mention. Given spans stay. Below 0.5, a
            second reading looks for more entities.
        verify: Whether a verifier decides which of the proposed relations the text states. By default it does for
            a model that has one, such as `open`, except for the relations that you trained it on.
        aliases: For coreference, the other names of a name, as in `{"Elizabeth Bennet": ["Lizzy", "Eliza"]}`.
        separate_names: Whether coreference keeps different names apart; by default as the processor says.
        options: With `batch_size`, those of the model's `generate`.
    """
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability, from 0 to 1, not {threshold}.")
    decoding = {"aliases": read_aliases(aliases), "separate_names": separate_names}
    templates = read_templates(events)
    reader = _Reader(model, processor, threshold, verify, decoding, options | {"batch_size": batch_size}, templates)
    labels, relations = (list(names) if isinstance(names, Iterator) else names for names in (labels, relations))
    for group in in_groups(each_input(inputs), batch_size * _BATCHES_AHEAD if batch_size > 1 else 1):
        questions: list[Any] = [question_for(processor, value, labels, relations, templates) for value in group]
        yield from reader(list(zip(group, questions, strict=True)))


def question_for(
    processor: "ASPProcessor", value: Any, labels: Any, relations: Any, templates: Sequence[Template]
) -> Question | None:
    """What is asked of an input: what the caller names, and the types of the templates' slots."""
    if not templates:
        return processor.question(value, labels, relations)
    if not processor.named_labels or processor.task != "ere":
        raise ValueError("Events from templates need a model that reads labels and relations by name, such as `open`.")
    own = own_labels(value)
    labels, relations = own.get("labels", labels), own.get("relations", relations)
    labels = with_slot_types(processor.entity_labels if labels is None else labels, templates)
    return processor.question("", labels, relations)


@dataclass
class _Reader:
    """The stages of prediction: spans and proposed links, further spans for a low threshold, the verifier, and events.

    Attributes:
        decoding: The options of the processor's `batch_decode`.
        options: Those of the model's `generate`.
    """

    model: Any
    processor: "ASPProcessor"
    threshold: float | None
    verify: bool | None
    decoding: dict[str, Any]
    options: dict[str, Any]
    templates: Sequence[Template] = ()

    def __call__(self, requests: Sequence[Request]) -> list[Document]:
        threshold, wordings = self.threshold, [self._to_verify(question) for _, question in requests]
        verifies = any(wordings)
        least_link = min(LEAST_PROPOSAL, 1 if threshold is None else threshold) if verifies else threshold
        documents = self._answer(requests, relation_threshold=least_link)
        if threshold is not None and threshold < _EVEN and self.processor.task != "coref":
            self._add_doubtful_entities(requests, documents, max(threshold, _LEAST_OPEN), least_link)
        if threshold:
            pairs = zip(requests, documents, strict=True)
            documents = [each if self._has_spans(value) else _above(threshold, each) for (value, _), each in pairs]
        least = _EVEN if threshold is None else threshold
        if verifies:
            verify_relations(self.model, documents, wordings, least, self._precision)
        config = self.model.config
        if config.event_labels:
            documents = [links_as_events(each, config.event_labels, config.role_labels) for each in documents]
        if self.templates:
            judge = partial(ask, self.model, precision=self._precision) if self._has_verifier else None
            finder = EventFinder(self.templates, self._answer, judge, least)
            finder(documents, [question for _, question in requests], [self._has_spans(value) for value, _ in requests])
        return documents

    @property
    def _precision(self) -> str:
        return self.options.get("precision") or self.model.precision

    @property
    def _has_verifier(self) -> bool:
        return bool(self.model.config.verifier if self.verify is None else self.verify)

    def _to_verify(self, question: Question | None) -> dict[str, str]:
        """The words of each relation that the verifier decides."""
        config = self.model.config
        if not self._has_verifier:
            return {}
        asked = question.relations if question else {label: as_words(label) for label in config.relation_labels}
        trusted = config.role_labels + ([] if self.verify else config.trusted_relations)  # A role makes no claim.
        return {label: words for label, words in asked.items() if label not in trusted}

    def _answer(self, requests: Sequence[Request], **thresholds: float | None) -> list[Document]:
        def run(round_: Sequence[Request]) -> list[Document]:
            encoded = self.processor.encode_requests(round_)
            prediction = self.model.generate(**encoded, **self.options, **thresholds)
            return self.processor.batch_decode(prediction, encoded, **self.decoding)

        named = self.processor.named_labels
        return answer_in_rounds(run, requests, self.processor.names_at_once) if named else run(requests)

    def _add_doubtful_entities(
        self, requests: Sequence[Request], documents: Sequence[Document], threshold: float, least_link: float | None
    ) -> None:
        """Read again, and open a span wherever that is as likely as the threshold.

        An early `[*` can spoil a span that was right, so this reading only fills the gaps that the first one left.
        """
        free = [each for each in zip(requests, documents, strict=True) if not self._has_spans(each[0][0])]
        eager = self._answer([request for request, _ in free], open_threshold=threshold, relation_threshold=1)
        grown = [
            (question, document)
            for ((_, question), document), other in zip(free, eager, strict=True)
            if _fill_gaps(document, _above(threshold, other).entities)
        ]
        if self.model.config.has_links:
            given = [(with_spans(document), question) for question, document in grown]
            for (question, document), linked in zip(
                grown, self._answer(given, relation_threshold=least_link), strict=True
            ):
                document.relations = linked.relations
                if question:
                    question.admit(document)

    def _has_spans(self, value: Any) -> bool:
        layer = "mentions" if self.processor.task == "coref" else "entities"
        return isinstance(value, Mapping) and value.get(layer) is not None


def _fill_gaps(document: Document, spans: Sequence[Span]) -> bool:
    """Add the spans that overlap no entity, and say whether there were any. Relations are then dropped."""
    covered = {offset for span in document.entities for offset in range(span.start, span.end)}
    if new := [span for span in spans if covered.isdisjoint(range(span.start, span.end))]:
        document.entities = sorted(document.entities + new, key=lambda span: (span.start, -span.end))
        document.relations = []
    return bool(new)


def _above(threshold: float, document: Document) -> Document:
    def is_likely(span: Span) -> bool:
        return span.score is None or span.score >= threshold

    clusters = [list(filter(is_likely, cluster)) for cluster in document.clusters]
    # A mention that is left alone corefers with nothing, and would pass for a singleton.
    kept = [new for new, old in zip(clusters, document.clusters, strict=True) if len(new) >= min(2, len(old))]
    return replace(document.keep_entities(is_likely), clusters=kept)


def in_groups(inputs: Iterable[Any], windows: int) -> Iterator[list[Any]]:
    """Consecutive inputs that have about this many windows together."""
    group: list[Any] = []
    estimate = 0
    for value in inputs:
        group.append(value)
        estimate += 1 + _characters(value) // _CHARACTERS_A_WINDOW
        if estimate >= windows:
            yield group
            group, estimate = [], 0
    if group:
        yield group


def _characters(value: Any) -> int:
    text = value.get("text") if isinstance(value, dict) else getattr(value, "text", value)
    return len(text) if isinstance(text, str) else 0
