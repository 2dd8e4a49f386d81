"""From the set-ups' predictions to scores, intervals and a recommendation."""

from collections.abc import Sequence
from dataclasses import dataclass

from .outputs import Output
from .runs import Splits
from .setups import BASELINE, Setup


@dataclass(frozen=True)
class Difference:
    """A set-up's test score minus the baseline's, with its 95% paired bootstrap interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{100 * self.value:+.1f} [{100 * self.low:+.1f}, {100 * self.high:+.1f}]"


@dataclass(frozen=True)
class Result:
    """How one set-up did.

    Attributes:
        dev: The score of each output that it predicts, by name.
        test: The same on the test data.
        difference: What it gains on the target over learning the target alone. It is `None` for that baseline itself
            and for the set-up that does not predict the target.
    """

    name: str
    title: str
    dev: dict[str, float]
    test: dict[str, float]
    difference: Difference | None = None


def evaluate(setups: Sequence[Setup], splits: Splits, target: Output, other: Output) -> list[Result]:
    baseline = next(setup for setup in setups if setup.name == BASELINE).predictions[target.name]["test"]
    baseline_score = target.score(splits.test, baseline)
    results = []
    for setup in setups:
        outputs = [output for output in (target, other) if output.name in setup.predictions]
        dev, test = (_scores(setup, outputs, splits, split) for split in ("dev", "test"))
        difference = None
        if target in outputs and setup.name != BASELINE:
            interval = target.interval(splits.test, setup.predictions[target.name]["test"], baseline)
            difference = Difference(test[target.name] - baseline_score, *interval)
        results.append(Result(setup.name, setup.title, dev, test, difference))
    return results


def recommend(results: Sequence[Result], target: str) -> tuple[str, str]:
    """The name of the set-up to use, and why. The target alone is the simplest, so another must beat it detectably."""
    compared = [(result, result.difference) for result in results if result.difference]
    if better := [result for result, difference in compared if difference.low > 0]:
        # Choosing the winner by its test score would flatter that score.
        best = max(better, key=lambda result: result.dev[target])
        return best.name, f'Use "{best.title}": it beats learning {target} alone by {best.difference} points of F1.'
    worse = [f'"{result.title}"' for result, difference in compared if difference.high < 0]
    if len(worse) == len(compared):
        return BASELINE, f"Learn {target} alone: every other set-up is detectably worse."
    advice = f"Learn {target} alone, which is simplest: there is no detectable difference between that and"
    if worse:
        return BASELINE, f"{advice} the best of the other set-ups. Detectably worse: {'; '.join(worse)}."
    return BASELINE, f"{advice} any other set-up."


def _scores(setup: Setup, outputs: Sequence[Output], splits: Splits, split: str) -> dict[str, float]:
    gold = getattr(splits, split)
    return {output.name: output.score(gold, setup.predictions[output.name][split]) for output in outputs}
