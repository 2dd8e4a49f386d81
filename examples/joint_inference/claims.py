"""What the paper concludes from its tables, each as a comparison that can be tested."""

from collections.abc import Mapping
from typing import NamedTuple

from asp_hf.study.report import markdown_table
from asp_hf.study.results import Difference

from .tables import ROWS, Table


class Claim(NamedTuple):
    """That `row` beats `baseline` by `gain` points in the paper. A gain of zero claims that they do not differ."""

    table: int
    metric: str
    row: str
    baseline: str
    gain: float
    baseline_table: int | None = None  # if it is another

    def __str__(self) -> str:
        baseline = f"the same in Table {self.baseline_table}" if self.baseline_table else ROWS[self.baseline]
        return f"Table {self.table}, {self.metric}: {ROWS[self.row]} {'beats' if self.gain else 'equals'} {baseline}"

    def verdict(self, difference: Difference) -> str:
        if difference.low <= 0 <= difference.high:
            return "within noise" if self.gain else "reproduced"
        return "reproduced" if self.gain and difference.low > 0 else "not reproduced"


CLAIMS = (
    Claim(1, "Chn F", "target_only", "joint", 0.8),
    Claim(1, "Chn F", "target_only", "interpolated", 0.2),
    Claim(1, "Chn F", "noisy_pipeline", "target_only", 0.0),
    Claim(1, "Chn F", "target_only", "gold_pipeline", 1.2),
    Claim(1, "Jnt Acc", "noisy_pipeline", "gold_pipeline", 1.3),
    Claim(1, "Jnt Acc", "joint", "interpolated", 0.3),
    Claim(1, "Jnt Acc", "joint", "noisy_pipeline", 0.4),
    Claim(1, "Lin Int", "interpolated", "noisy_pipeline", 0.0),
    Claim(1, "POS Acc", "other_only", "other_only", 0.4, baseline_table=2),
    Claim(1, "Chn F", "target_only", "target_only", 0.8, baseline_table=2),
    Claim(2, "Chn F", "interpolated", "noisy_pipeline", 0.3),
    Claim(2, "Lin Int", "interpolated", "noisy_pipeline", 0.2),
    Claim(1, "POS Acc", "other_only", "other_only", 1.2, baseline_table=3),
    Claim(3, "Chn F", "target_only", "interpolated", 0.2),
    Claim(3, "POS Acc", "interpolated", "other_only", 0.9),
    Claim(3, "Jnt Acc", "joint", "noisy_pipeline", 1.4),
    Claim(3, "Lin Int", "interpolated", "noisy_pipeline", 0.5),
)


def judge_claims(tables: Mapping[int, Table]) -> str:
    """A Markdown table of the claims that these tables, by number, can test."""
    rows = []
    for claim in CLAIMS:
        table, baseline_table = tables.get(claim.table), tables.get(claim.baseline_table or claim.table)
        if table and baseline_table:
            difference = table.difference(table.rows[claim.row], baseline_table.rows[claim.baseline], claim.metric)
            rows.append([str(claim), f"{claim.gain:+.1f}", str(difference), claim.verdict(difference)])
    return markdown_table(["Claim", "Paper", "Here [95% interval]", "Verdict"], rows)
