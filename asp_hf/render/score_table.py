"""Scores as the rows of a table, whatever the medium."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .printable import one_line
from .scene import NO_TYPE

_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
HEADINGS = (*_MEASURES.values(), "Support")
# Each section of the table: the key of its rows by label, then its totals by key prefix.
_SECTIONS = (
    ("entity_labels", {"entity": "Entities", "entity_macro": "Entities, macro"}),
    (
        "relation_labels",
        {
            "relation": "Relations, strict",
            "relation_macro": "Relations, strict, macro",
            "relation_boundary": "Relations, boundaries only",
            "relation_boundary_macro": "Relations, boundaries only, macro",
        },
    ),
    ("trigger_labels", {"trigger": "Triggers", "trigger_boundary": "Triggers, boundaries only"}),
    (
        "argument_labels",
        {
            "argument": "Arguments",
            "argument_boundary": "Arguments, in any role",
            "argument_attached": "Arguments, with their trigger",
        },
    ),
    ("", {"mention": "Mentions", "muc": "MUC", "b3": "B-cubed", "ceafe": "CEAF-e", "conll": "CoNLL"}),
)


class Row(NamedTuple):
    name: str
    cells: list[str]
    is_total: bool


def sections(scores: Mapping[str, Any]) -> Iterator[list[Row]]:
    """The scores that are present, as percentages: for each layer, a row for each label and then the totals."""
    for labels, totals in _SECTIONS:
        rows = [
            Row(one_line(label or NO_TYPE), [*_percentages(row), f"{row['support']:,}"], is_total=False)
            for label, row in scores.get(labels, {}).items()
        ]
        present = {prefix: name for prefix, name in totals.items() if f"{prefix}_f1" in scores}
        rows += [Row(name, [*_percentages(scores, f"{key}_"), ""], is_total=True) for key, name in present.items()]
        if rows:
            yield rows


def headline(scores: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each layer that was scored, with its main figures in words."""
    names = {"entity": "Entities", "relation": "Relations", "trigger": "Triggers", "argument": "Arguments"}
    for prefix, name in (names | {"conll": "Coreference (CoNLL)"}).items():
        figures = zip(("precision", "recall", "F1"), _percentages(scores, f"{prefix}_"), strict=True)
        if words := ", ".join(f"{measure} {figure}" for measure, figure in figures if figure):
            yield name, words


def _percentages(scores: Mapping[str, Any], prefix: str = "") -> list[str]:
    return [f"{100 * scores[prefix + measure]:.1f}" if prefix + measure in scores else "" for measure in _MEASURES]
