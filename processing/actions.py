"""Spans <-> the paper's actions: copy, `[*` and `]`.

In each gap between two pieces come first the `]`, inner before outer, then at most one `[*`, which serves every span
that starts there, and then the copy of the next piece. The copy of the closing piece ends the sequence.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

COPY, OPEN, CLOSE = range(3)


class Action(NamedTuple):
    """One decoder step. A `]` has a label and a pairing: how many other `[*` came since its own."""

    kind: int
    pairing: int = 0
    label: int = 0


class Mention(NamedTuple):
    """The pieces or words `[start:stop]`, with the number of their label."""

    start: int
    stop: int
    label: int = 0

    def closing_order(self) -> tuple[int, int, int]:
        return self.stop, -self.start, self.label


def to_actions(mentions: Sequence[Mention], length: int) -> list[Action]:
    """The actions that copy `length` pieces and the closing piece, and bracket the mentions."""
    open_number = {start: number for number, start in enumerate(sorted({mention.start for mention in mentions}))}
    closing = defaultdict(list)
    for mention in sorted(mentions, key=Mention.closing_order):
        closing[mention.stop].append(mention)
    actions: list[Action] = []
    latest = -1
    for gap in range(length + 1):
        actions += [Action(CLOSE, latest - open_number[mention.start], mention.label) for mention in closing[gap]]
        if gap in open_number:
            actions.append(Action(OPEN))
            latest += 1
        actions.append(Action(COPY))
    return actions


def to_mentions(actions: Iterable[tuple[int, int, int]]) -> list[Mention]:
    """The mention of each `]`, in order. A `[*` that no `]` picks leaves no trace."""
    mentions, opens, gap = [], [], 0
    for kind, pairing, label in actions:
        if kind == COPY:
            gap += 1
        elif kind == OPEN:
            opens.append(gap)
        elif kind == CLOSE:
            mentions.append(Mention(opens[-1 - pairing], gap, label))
    return mentions
