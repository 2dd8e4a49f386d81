"""From documents to counts, and from counts to the scores that are reported."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from ..processing.document import DataError, Document
from .coreference import tally_clusters
from .counts import Counts, Tally, total
from .events import METRICS, tally_events, without_triggers
from .pairing import pair_documents
from .spans import tally_entities, tally_relations

TASK_LAYERS = {"ner": ("entities",), "ere": ("entities", "relations"), "coref": ("clusters",)}
LAYER_METRICS = {
    "entities": ("entity", "entity_boundary"),
    "relations": ("relation", "relation_boundary"),
    "events": METRICS,
    "clusters": ("muc", "b3", "ceafe", "mention"),
}
_LABELLED_METRICS = ("entity", "relation", "relation_boundary")


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    task: str | None = None,
    symmetric: Collection[str] = (),
) -> dict[str, Any]:
    """Score predictions against the gold documents, which must be the same texts in the same order.

    Args:
        task: `ner`, `ere` or `coref`. By default, every layer that the gold documents have is scored.
        symmetric: The relation types whose direction does not matter.

    Returns:
        Fractions such as `entity_f1`, and tables by label such as `entity_labels`.
    """
    gold = list(gold)
    layers = layers_to_score(gold, task)
    counts = defaultdict(list)
    for tally in tally_documents(gold, predicted, layers, symmetric):
        for key, value in tally.items():
            counts[key].append(value)
    return summarise({key: total(values) for key, values in counts.items()}, layers)


def layers_to_score(gold: Sequence[Document], task: str | None) -> Sequence[str]:
    if task is not None:
        if task not in TASK_LAYERS:
            raise ValueError(f"unknown task {task!r}; choose from {', '.join(TASK_LAYERS)}")
        if task != "ere" or not any(document.events for document in gold):
            return TASK_LAYERS[task]
        return [layer for layer in (*TASK_LAYERS[task], "events") if any(getattr(each, layer) for each in gold)]
    if not gold:
        raise DataError("there are no gold documents")
    layers = [layer for layer in LAYER_METRICS if any(getattr(document, layer) for document in gold)]
    if not layers:
        raise gold[0].error("the gold documents have no entities, relations or clusters to score against")
    return layers


def tally_documents(
    gold: Sequence[Document], predicted: Iterable[Document], layers: Collection[str], symmetric: Collection[str]
) -> Iterator[Tally]:
    with_events = any(document.events for document in gold)
    for truth, guess in pair_documents(gold, predicted):
        tally: Tally = {}
        if "entities" in layers:
            tally |= tally_entities(*map(without_triggers, (truth, guess)) if with_events else (truth, guess))
        if "events" in layers:
            tally |= tally_events(truth, guess)
        if "relations" in layers:
            tally |= tally_relations(truth, guess, symmetric)
        if "clusters" in layers:
            tally |= tally_clusters(truth, guess)
        yield tally


def summarise(tally: Tally, layers: Collection[str]) -> dict[str, Any]:
    scores: dict[str, float] = {}
    tables = {}
    for metric in (metric for layer in layers for metric in LAYER_METRICS[layer]):
        by_label = {label: counts for (name, label), counts in tally.items() if name == metric and any(counts)}
        scores |= {f"{metric}_{name}": value for name, value in total(by_label.values()).scores().items()}
        if metric in _LABELLED_METRICS:
            scores |= {f"{metric}_macro_{name}": value for name, value in _macro_average(by_label.values()).items()}
        if metric in ("entity", "relation", "trigger", "argument"):
            tables[f"{metric}_labels"] = {
                label: counts.scores() | {"support": counts.gold} for label, counts in sorted(by_label.items())
            }
    if "clusters" in layers:
        scores["conll_f1"] = fmean(scores[f"{metric}_f1"] for metric in ("muc", "b3", "ceafe"))
    return scores | tables


def _macro_average(counts: Iterable[Counts]) -> dict[str, float]:
    rows = [each.scores() for each in counts] or [Counts().scores()]
    return {name: fmean(row[name] for row in rows) for name in rows[0]}
