"""The HTML of one scene: its highlighted text, then lists of its clusters, wrong spans, relations and events."""

from collections.abc import Iterator
from itertools import repeat

from ..processing.document import Event
from .direction import direction_before, has_right_to_left, paragraph_directions
from .legend import Legend
from .markup import Attribute, Markup, element, end_tag, start_tag
from .nesting import Close, Open, Piece, nest
from .palette import colour_style
from .printable import one_line
from .scene import Annotation, Arc, Mark, Scene

_LONGEST_UNBROKEN_LABEL = 24


def article(scene: Scene, heading: str | None, legend: Legend) -> Markup:
    text = element("p", *_text(scene, legend), class_="text")
    lists = [element("div", *notes, class_="row") for notes in _lists(scene, legend) if notes]
    return element(
        "article",
        element("h2", element("bdi", one_line(heading))) if heading else "",
        element("div", text, class_="sheet with-arcs" if scene.arcs else "sheet"),
        element("footer", *lists) if lists else "",
    )


def label(annotation: Annotation) -> str:
    """The small print on a mark, an arc or a note. Only a label that is itself wrong is struck out."""
    name = one_line(annotation.label)
    if annotation.correction:
        parts = [element("del", name), " ", element("ins", one_line(annotation.correction))]
    elif isinstance(annotation, Arc) and annotation.flaw:
        parts = [name, " ", element("i", f"({annotation.flaw})")]
    elif name:
        parts = [name]
    else:
        return ""
    is_long = len(name) + len(annotation.correction or "") > _LONGEST_UNBROKEN_LABEL
    return element("small", *parts, class_="long" if is_long else None)


def _text(scene: Scene, legend: Legend) -> Iterator[str]:
    text, events = scene.document.text, nest(scene)
    is_mixed = has_right_to_left(text)
    directions = paragraph_directions(events) if is_mixed else repeat(None)
    leads = (element("span", data_direction=direction) if direction else "" for direction in directions)
    yield next(leads)
    for event in events:
        match event:
            case Open(piece):
                mark = scene.marks[piece.mark]
                yield _start_mark(piece, mark, legend, direction_before(text, mark.end) if is_mixed else None)
            case Close(piece):
                if piece.is_last:
                    yield label(scene.marks[piece.mark])
                yield end_tag("mark")
            case _:
                first, *others = event.split("\n")
                yield first
                for paragraph in others:
                    yield from ("\n", next(leads), paragraph)


def _start_mark(piece: Piece, mark: Mark, legend: Legend, direction: str | None) -> Markup:
    cuts = [name for name, is_whole in (("cut-start", piece.is_first), ("cut-end", piece.is_last)) if not is_whole]
    return start_tag(
        "mark",
        class_=" ".join(cuts),
        style=f"{colour_style(legend.palette.colour_of(mark))};--levels:{piece.levels}",
        tabindex=0 if piece.is_first else None,
        data_mark=piece.mark,
        data_clusters=" ".join(map(str, mark.clusters)),
        data_direction=direction,
        **_facts(mark, legend),
    )


def _lists(scene: Scene, legend: Legend) -> Iterator[list[Markup]]:
    yield [_cluster_note(scene, mentions, legend) for mentions in scene.chains()]
    yield [
        element("button", _quote(scene, mark), label(mark), data_mark=index, **_facts(mark, legend))
        for index, mark in sorted(enumerate(scene.marks), key=lambda item: item[1].start)
        if mark.is_error
    ]
    yield [_relation_note(scene, index, legend) for index in range(len(scene.arcs))]
    yield from (_event_notes(scene, event, legend) for event in scene.events)


def _event_notes(scene: Scene, event: Event, legend: Legend) -> list[Markup]:
    """A row for the event: its type, and then a note for each role, which lights its span."""
    notes = [element("b", element("bdi", one_line(event.type)))]
    for role, index in scene.roles(event):
        mark, name = scene.marks[index], element("small", role) if role else ""
        notes.append(element("button", _quote(scene, mark), name, data_mark=index, **_facts(mark, legend)))
    return notes if event.score is None else [*notes, element("small", f"{event.score:.2f}")]


def _relation_note(scene: Scene, index: int, legend: Legend) -> Markup:
    """The script draws the arcs from these notes; where scripts cannot run, the notes still tell the relations."""
    arc = scene.arcs[index]
    head, tail = (_quote(scene, scene.marks[argument]) for argument in (arc.head, arc.tail))
    content = (head, label(arc), element("span", "\N{RIGHTWARDS ARROW}", class_="arrow"), tail)
    return element("button", *content, data_arc=index, data_head=arc.head, data_tail=arc.tail, **_facts(arc, legend))


def _cluster_note(scene: Scene, mentions: list[Mark], legend: Legend) -> Markup:
    first = mentions[0]
    size = element("small", f"{first.label} \N{MULTIPLICATION SIGN}{len(mentions)}")
    style = None if first.verdict else colour_style(legend.palette.colour_of(first))
    return element("button", _quote(scene, first), size, style=style, data_clusters=first.clusters[0])


def _quote(scene: Scene, mark: Mark) -> Markup:
    return element("bdi", scene.quote(mark))


def _facts(annotation: Annotation, legend: Legend) -> dict[str, Attribute]:
    """What the script reads to filter an annotation and to describe it."""
    parts = (
        annotation.label,
        annotation.score is not None and f"probability {annotation.score:.2f}",
        annotation.verdict,
        annotation.correction and f"gold: {annotation.correction}",
        isinstance(annotation, Arc) and annotation.flaw,
    )
    tip = " \N{MIDDLE DOT} ".join(one_line(part) for part in parts if part)
    return {"data_types": legend.numbers_of(annotation), "data_verdict": annotation.verdict, "data_tip": tip}
