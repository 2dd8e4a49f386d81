"""The events of a document, which the model reads with names in place of its pronouns and descriptions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..processing.document import Document, Span
from .facts import Argument, Passage


class Role(NamedTuple):
    """`span` is in the document's own text. What is none of its mentions, such as a price, has only its `words`."""

    name: str
    span: Span
    words: str
    mention: Argument | None
    score: float


class Happening(NamedTuple):
    type: str
    roles: list[Role]
    score: float


def happenings(passage: Passage, answer: Document) -> Iterator[Happening]:
    """The events that were found in the text of `passage.as_input()`, back in the document's own text."""
    places = [Span(**span) for span in passage.as_input()["entities"]]
    starts = [place.start for place in places]
    # Between two mentions the texts are the same, so an offset moves as the next mention does.
    shifts = [mention.span.start - start for mention, start in zip(passage.mentions, starts, strict=True)]
    shifts.append(passage.end - len(answer.text))

    def role(name: str, span: Span, score: float | None) -> Role:
        first, stop = bisect_left(starts, span.start), bisect_left(starts, span.end)
        near = range(max(0, first - 1), stop)
        mention = _mostly_under(span, [(places[number], passage.mentions[number]) for number in near])
        own = Span(span.start + shifts[first], span.end + shifts[stop], span.type or name)
        return Role(name, mention.span if mention else own, " ".join(answer.text_of(span).split()), mention, score or 0)

    for event in answer.events:
        if roles := [role(each.role, answer.entities[each.entity], each.score) for each in event.arguments]:
            yield Happening(event.type, roles, event.score or 0.0)


def _mostly_under(span: Span, mentions: Sequence[tuple[Span, Argument]]) -> Argument | None:
    """The mention that covers most of the span, if that is at least half of it."""

    def shared(pair: tuple[Span, Argument]) -> int:
        return min(span.end, pair[0].end) - max(span.start, pair[0].start)

    best = max(mentions, key=shared, default=None)
    return best[1] if best and 2 * shared(best) >= span.end - span.start else None
