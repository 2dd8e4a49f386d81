"""A finished study as JSON, a Markdown table and a plot."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from ..formats import atomic_write
from ..processing.document import DataError
from .outputs import Output
from .results import Result, evaluate, recommend
from .setups import Setup, Study


@dataclass(frozen=True)
class Report:
    target: Output
    other: Output
    results: Sequence[Result]

    @classmethod
    def of(cls, study: Study, setups: Sequence[Setup]) -> Self:
        """Score the set-ups that `study.run()` returned."""
        return cls(study.target, study.other, evaluate(setups, study.splits, study.target, study.other))

    def to_dict(self) -> dict[str, Any]:
        """Scores are fractions, as `asp-hf score` prints them."""
        recommended, recommendation = recommend(self.results, self.target.name)
        return {
            "target": self.target.name,
            "metrics": {output.name: output.metric for output in (self.target, self.other)},
            "setups": [asdict(result) for result in self.results],
            "recommended": recommended,
            "recommendation": recommendation,
        }

    def to_markdown(self) -> str:
        """The test scores in points, and the recommendation."""
        names = (self.other.name, self.target.name)
        header = ["Set-up", *(f"F1, {name}" for name in names), f"Gain over only {self.target.name} [95% interval]"]
        rows = (
            [result.title, *(points(result.test.get(name)) for name in names), str(result.difference or "")]
            for result in self.results
        )
        _, recommendation = recommend(self.results, self.target.name)
        return f"{markdown_table(header, rows)}\n{recommendation}\n"

    def save(self, folder: Path) -> None:
        """Write `TARGET.json`, `TARGET.md` and `TARGET.png`."""
        name = self.target.name
        with atomic_write(folder / f"{name}.json") as stream:
            json.dump(self.to_dict(), stream, indent=2, ensure_ascii=False)
        with atomic_write(folder / f"{name}.md") as stream:
            stream.write(self.to_markdown())
        check_can_plot()
        from .plot import plot_differences

        plot_differences(self.results, name).savefig(folder / f"{name}.png")


def check_can_plot() -> None:
    try:
        import_module("matplotlib")
    except ImportError:
        raise DataError("the study's chart needs an extra: pip install 'asp-hf[compare]'") from None


def points(score: float | None) -> str:
    return "" if score is None else f"{100 * score:.1f}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of names in the first column and figures in the others."""
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))
