"""Confidence intervals by resampling documents."""

from collections.abc import Collection, Iterable, Iterator

from ..processing.document import DataError, Document
from .counts import Counts, Tally
from .scoring import LAYER_METRICS, summarise, tally_documents


def bootstrap(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    metric: str,
    *,
    baseline: Iterable[Document] | None = None,
    symmetric: Collection[str] = (),
    samples: int = 1000,
    seed: int = 0,
) -> tuple[float, float]:
    """The 95% percentile interval of a score such as `entity_f1`, over resamples of the documents.

    With `baseline` predictions it is the interval of `predicted` minus `baseline`, both scored on the same resamples.
    """
    import numpy as np

    gold, layer = list(gold), _layer_of(metric)
    if not gold:
        raise DataError("there are no gold documents")

    def resampled_scores(documents: Iterable[Document]) -> list[float]:
        tallies = list(tally_documents(gold, documents, [layer], symmetric))
        return [summarise(tally, [layer])[metric] for tally in _resample(tallies, samples, seed)]

    values = np.array(resampled_scores(predicted))
    if baseline is not None:
        values -= resampled_scores(baseline)
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def _layer_of(metric: str) -> str:
    layers = {
        name: layer
        for layer in LAYER_METRICS
        for name, value in summarise({}, [layer]).items()
        if isinstance(value, float)
    }
    if metric not in layers:
        raise ValueError(f"unknown metric {metric!r}; choose from {', '.join(layers)}")
    return layers[metric]


def _resample(tallies: list[Tally], samples: int, seed: int) -> Iterator[Tally]:
    """The total counts of each resample. A seed draws the same documents whatever their counts are."""
    import numpy as np

    keys = list(dict.fromkeys(key for tally in tallies for key in tally))
    counts = np.array([[value for key in keys for value in tally.get(key, Counts())] for tally in tallies], float)
    generator = np.random.default_rng(seed)
    for _ in range(samples):
        times_drawn = np.bincount(generator.integers(len(tallies), size=len(tallies)), minlength=len(tallies))
        totals = (times_drawn @ counts).reshape(len(keys), len(Counts._fields))
        yield {key: Counts(*row) for key, row in zip(keys, totals.tolist(), strict=True)}
