"""The HTML of one scene: its highlighted text, then a list of its relations, clusters and errors."""

from collections.abc import Iterator

from .markup import Markup, element, end_tag, start_tag
from .nesting import Close, Open, Piece, nest
from .palette import Palette
from .printable import one_line
from .scene import Annotation, Arc, Mark, Scene

_FIRST_HUE = 250
# The golden angle keeps any number of hues about as far apart as they can be.
_HUE_STEP = 137.5


def article(scene: Scene, heading: str | None, palette: Palette) -> Markup:
    text = element("p", *_text(scene, palette), class_="text", dir="auto")
    notes = list(_notes(scene, palette))
    return element(
        "article",
        element("h2", one_line(heading)) if heading else "",
        element("div", text, class_="sheet with-arcs" if scene.arcs else "sheet"),
        element("footer", *notes) if notes else "",
        data_errors=",".join(sorted({str(error.verdict) for error in scene.errors()})),
    )


def hue_style(colour: int) -> str:
    return f"--hue:{(_FIRST_HUE + colour * _HUE_STEP) % 360:.0f}"


def _text(scene: Scene, palette: Palette) -> Iterator[str]:
    for event in nest(scene):
        match event:
            case Open(piece):
                yield _start_mark(piece, scene.marks[piece.mark], palette)
            case Close(piece):
                if piece.is_last:
                    yield _label(scene.marks[piece.mark])
                yield end_tag("mark")
            case _:
                yield event


def _start_mark(piece: Piece, mark: Mark, palette: Palette) -> Markup:
    cuts = [name for name, is_whole in (("cut-start", piece.is_first), ("cut-end", piece.is_last)) if not is_whole]
    return start_tag(
        "mark",
        class_=" ".join(cuts),
        style=f"{hue_style(palette.colour_of(mark))};--levels:{piece.levels}",
        tabindex=0 if piece.is_first else None,
        data_mark=piece.mark,
        data_clusters=" ".join(map(str, mark.clusters)),
        data_verdict=mark.verdict,
        data_tip=_tip(mark),
    )


def _notes(scene: Scene, palette: Palette) -> Iterator[Markup]:
    for index, mark in sorted(enumerate(scene.marks), key=lambda item: item[1].start):
        if mark.is_error:
            yield _note(mark, _quote(scene, mark), _label(mark), data_mark=index)
    for arc in scene.arcs:
        yield _relation_note(scene, arc)
    for mentions in scene.chains():
        yield _cluster_note(scene, mentions, palette)


def _relation_note(scene: Scene, arc: Arc) -> Markup:
    """The script draws the arcs from these notes; where scripts cannot run, the notes still tell the relations."""
    head, tail = (_quote(scene, scene.marks[index]) for index in (arc.head, arc.tail))
    return _note(arc, head, _label(arc), tail, data_head=arc.head, data_tail=arc.tail)


def _cluster_note(scene: Scene, mentions: list[Mark], palette: Palette) -> Markup:
    first = mentions[0]
    size = element("small", f"{first.label} \N{MULTIPLICATION SIGN}{len(mentions)}")
    style = None if first.verdict else hue_style(palette.colour_of(first))
    return element("button", _quote(scene, first), size, style=style, data_clusters=first.clusters[0])


def _note(annotation: Annotation, *content: str, **marks: int) -> Markup:
    return element("button", *content, data_verdict=annotation.verdict, data_tip=_tip(annotation), **marks)


def _quote(scene: Scene, mark: Mark) -> Markup:
    return element("bdi", scene.quote(mark))


def _label(annotation: Annotation) -> str:
    label = one_line(annotation.label)
    if annotation.correction:
        return element("small", element("del", label), " ", element("ins", one_line(annotation.correction)))
    return element("small", label) if label else ""


def _tip(annotation: Annotation) -> str:
    parts = (
        annotation.label,
        annotation.score is not None and f"probability {annotation.score:.2f}",
        annotation.verdict,
        annotation.correction and f"gold: {annotation.correction}",
    )
    return " \N{MIDDLE DOT} ".join(one_line(part) for part in parts if part)
