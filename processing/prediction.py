"""Run a model over any number of inputs in bounded memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

from torch import Tensor

from .aliases import Aliases, read_aliases
from .document import Document, Span
from .inputs import Input, each_input
from .questions import NamedLabels
from .rounds import Request, answer_in_rounds

if TYPE_CHECKING:
    from .processing_asp import ASPProcessor

# Inputs are read this many batches ahead, so that windows of like length can share a batch.
_BATCHES_AHEAD = 32
_CHARACTERS_A_WINDOW = 500


class Model(Protocol):
    """What is needed of `ASPForStructuredPrediction`, which this folder does not import."""

    def generate(self, *args: Any, **kwargs: Any) -> Mapping[str, Tensor]: ...


def predict(
    model: Model,
    processor: "ASPProcessor",
    inputs: Iterable[Input],
    *,
    batch_size: int = 16,
    labels: NamedLabels | None = None,
    relations: NamedLabels | None = None,
    threshold: float | None = None,
    aliases: Aliases | None = None,
    separate_names: bool | None = None,
    **options: Any,
) -> Iterator[Document]:
    """The document of each input, in order.

    Args:
        labels: The types of entity to find, for a model that reads them by name. A mapping gives each a description.
        relations: Likewise. A mapping may also give `(head type, tail type)` or `(head type, description, tail type)`.
        threshold: The least score of an entity, a relation or a mention. Given spans always stay.
        aliases: For coreference, the other names of a name, as in `{"Elizabeth Bennet": ["Lizzy", "Eliza"]}`.
        separate_names: Whether coreference keeps different names apart; by default as the processor says.
        options: With `batch_size`, those of the model's `generate`.
    """
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability, from 0 to 1, not {threshold}.")
    aliases = read_aliases(aliases)
    labels, relations = (list(names) if isinstance(names, Iterator) else names for names in (labels, relations))

    def run(requests: Sequence[Request]) -> list[Document]:
        encoded = processor.encode_requests(requests)
        prediction = model.generate(**encoded, batch_size=batch_size, relation_threshold=threshold, **options)
        return processor.batch_decode(prediction, encoded, aliases=aliases, separate_names=separate_names)

    layer = "mentions" if processor.task == "coref" else "entities"
    for group in in_groups(each_input(inputs), batch_size * _BATCHES_AHEAD if batch_size > 1 else 1):
        requests: list[Any] = [(value, processor.question(value, labels, relations)) for value in group]
        found = answer_in_rounds(run, requests, processor.names_at_once) if processor.named_labels else run(requests)
        for value, document in zip(group, found, strict=True):
            is_given = isinstance(value, Mapping) and value.get(layer) is not None
            yield _above(threshold, document) if threshold and not is_given else document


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
