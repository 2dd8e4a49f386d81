"""The outputs that a study weighs against each other. Each is scored without regard to the other."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from .. import metrics
from ..metrics.layers import find_layers, only_layer
from ..processing.document import DataError, Document, Span


@dataclass(frozen=True)
class Output(ABC):
    """One kind of label.

    Attributes:
        name: What `Job.weights` and the report call it.
        symmetric: The relation types whose direction does not matter.
        metric: Its key among the scores of `asp_hf.metrics.score` for `task`.
    """

    name: str
    symmetric: tuple[str, ...] = ()
    task: ClassVar[str] = "ner"
    metric: ClassVar[str] = "entity_f1"

    @abstractmethod
    def isolate(self, document: Document) -> Document:
        """A copy without the other output's labels."""

    def as_annotations(self, document: Document) -> list[Span]:
        """The labels as a downstream model reads them. They lose their probabilities, which gold labels lack."""
        return [replace(entity, score=None) for entity in self.isolate(document).entities]

    def score(self, gold: Iterable[Document], predicted: Iterable[Document]) -> float:
        gold, predicted = map(self.isolate, gold), map(self.isolate, predicted)
        return metrics.score(gold, predicted, task=self.task, symmetric=self.symmetric)[self.metric]

    def interval(
        self, gold: Iterable[Document], predicted: Iterable[Document], baseline: Iterable[Document] | None = None
    ) -> tuple[float, float]:
        """The 95% bootstrap interval of the score or, given a baseline, of the paired difference from it."""
        return metrics.bootstrap(
            map(self.isolate, gold),
            map(self.isolate, predicted),
            self.metric,
            baseline=None if baseline is None else map(self.isolate, baseline),
            symmetric=self.symmetric,
        )


@dataclass(frozen=True)
class Entities(Output):
    """Typed spans."""

    name: str = "entities"

    def isolate(self, document: Document) -> Document:
        return replace(document, relations=[])


@dataclass(frozen=True)
class Relations(Output):
    """Typed links between spans. The spans come with them, but not their types."""

    name: str = "relations"
    task = "ere"
    metric = "relation_boundary_f1"

    def isolate(self, document: Document) -> Document:
        untyped = [Span(entity.start, entity.end) for entity in document.entities]
        spans = list(dict.fromkeys(untyped))
        places = [spans.index(span) for span in untyped]
        relations = (replace(link, head=places[link.head], tail=places[link.tail]) for link in document.relations)
        return replace(document, entities=spans, relations=list(dict.fromkeys(relations)))

    def as_annotations(self, document: Document) -> list[Span]:
        """The arguments, typed by relation and role, as in `Work_For:head`. Symmetric relations have no roles."""
        arguments = {
            (document.entities[index], link.type if link.type in self.symmetric else f"{link.type}:{role}")
            for link in document.relations
            for role, index in (("head", link.head), ("tail", link.tail))
        }
        return [Span(*fields) for fields in sorted({(span.start, span.end, label) for span, label in arguments})]


@dataclass(frozen=True)
class Layer(Output):
    """One column of a tagged file: the entities whose types read `name:TYPE`."""

    def isolate(self, document: Document) -> Document:
        return only_layer(document, self.name)


def find_outputs(documents: Sequence[Document], target: str, symmetric: Iterable[str] = ()) -> tuple[Output, Output]:
    """The output named `target` and the other one: entities and relations, or two layers of a column file."""
    outputs: list[Output]
    if any(document.relations for document in documents):
        outputs = [Entities(), Relations(symmetric=tuple(sorted(symmetric)))]
    else:
        outputs = [Layer(name) for name in sorted(find_layers(documents))]
    found = ", ".join(output.name for output in outputs)
    if len(outputs) != 2:
        raise DataError(
            "a study needs two outputs, either entities with relations or two named columns as in word,pos,chunk; "
            f"the training data has no relations and {f'the layers {found}' if found else 'no named layers'}"
        )
    first, second = outputs
    if target not in (first.name, second.name):
        raise DataError(f"the target {target!r} is not an output of the training data; choose from {found}")
    return (first, second) if target == first.name else (second, first)
