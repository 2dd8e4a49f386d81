"""Run a model over any number of inputs in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from .document import Document
from .inputs import Input

# Inputs are read this many batches ahead, so that windows of like length can share a batch.
_BATCHES_AHEAD = 32
_CHARACTERS_A_WINDOW = 500


def predict(
    model: Any, processor: Any, inputs: Iterable[Input], *, batch_size: int = 16, **options: Any
) -> Iterator[Document]:
    """The document of each input, in order. `batch_size` and the options are those of the model's `generate`."""
    for group in _groups(inputs, batch_size * _BATCHES_AHEAD if batch_size > 1 else 1):
        encoded = processor(group)
        yield from processor.batch_decode(model.generate(**encoded, batch_size=batch_size, **options), encoded)


def _groups(inputs: Iterable[Input], windows: int) -> Iterator[list[Input]]:
    group: list[Input] = []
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
