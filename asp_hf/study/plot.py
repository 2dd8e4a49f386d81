"""Each set-up's gain over learning the target alone, as a point within its interval."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from .results import Result

DETECTABLE = "#1f5fa8"
WITHIN_NOISE = "#8a8f98"


def plot_differences(results: Sequence[Result], target: str) -> Figure:
    compared = [(result.title, result.difference) for result in results if result.difference]
    figure = Figure(figsize=(7.5, 2.8), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.axvline(0, color="black", linewidth=0.8)
    for row, (_, difference) in enumerate(compared):
        colour = WITHIN_NOISE if difference.low <= 0 <= difference.high else DETECTABLE
        axes.hlines(row, 100 * difference.low, 100 * difference.high, color=colour, linewidth=2)
        axes.plot(100 * difference.value, row, "o", color=colour)
    rows = range(len(compared))
    axes.set_yticks(rows, [title for title, _ in compared])
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(rows, [str(difference) for _, difference in compared])
    for side in (axes, figures):
        side.tick_params(axis="y", length=0)
        side.spines[["left", "top", "right"]].set_visible(False)
    axes.set_ylim(len(compared) - 0.5, -0.5)
    axes.set_title(f"Gain over learning only {target}", loc="left")
    axes.set_xlabel("Points of test F1, with 95% paired bootstrap intervals")
    return figure
