"""What every metric is made of. Counts add up over documents, so a corpus or a resample of it is scored from sums."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from typing import NamedTuple


class Counts(NamedTuple):
    """Precision is `correct / predicted` and recall `found / gold`. Coreference metrics give partial credit."""

    correct: float = 0
    predicted: float = 0
    found: float = 0
    gold: float = 0

    def scores(self) -> dict[str, float]:
        """A ratio with nothing to divide by is 0, as in the official scorers."""
        precision = self.correct / self.predicted if self.predicted else 0.0
        recall = self.found / self.gold if self.gold else 0.0
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return {"precision": precision, "recall": recall, "f1": f1}


Tally = dict[tuple[str, str | None], Counts]
"""Counts by metric and label. The label is None for metrics that have no labels."""


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def count_matches(gold: Set[Hashable], predicted: Set[Hashable]) -> Counts:
    matches = len(gold & predicted)
    return Counts(matches, len(predicted), matches, len(gold))


def tally_by_label(metric: str, gold: Set[tuple[str, Hashable]], predicted: Set[tuple[str, Hashable]]) -> Tally:
    """Count the matches between two sets of `(label, item)`, for each label."""
    expected, guessed, matched = (Counter(label for label, _ in items) for items in (gold, predicted, gold & predicted))
    return {
        (metric, label): Counts(matched[label], guessed[label], matched[label], expected[label])
        for label in expected | guessed
    }
