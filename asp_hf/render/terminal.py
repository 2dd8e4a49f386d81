"""Documents and scores on a terminal. Users' strings enter as `Text`, which `rich` never reads as markup."""

from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .inputs import Showable, as_documents
from .nesting import Close, Open, nest
from .palette import Palette
from .printable import one_line, without_embeddings
from .scene import Mark, Scene
from .score_table import HEADINGS, sections

# Middle tones, which read on both dark and light backgrounds.
_COLOURS = ("#0087ff", "#d75f00", "#00af5f", "#af5fd7", "#af8700", "#00afaf", "#ff5f87", "#5faf00", "#8787ff")


def print_documents(documents: Showable | Iterable[Showable], file: IO[str] | None = None) -> None:
    """Print each document as it arrives: its text with bracketed spans, then its relations, events and clusters."""
    console, palette = Console(file=file), Palette()
    for number, document in enumerate(as_documents(documents)):
        if number:
            console.line()
        for line in _lines(Scene.of(document), palette):
            # The terminal wraps long lines itself, which is faster and survives resizing.
            console.print(_encodable(line, console), soft_wrap=True)


def print_scores(scores: Mapping[str, Any], file: IO[str] | None = None) -> None:
    """Print the scores that are present as percentages, with a row for each label."""
    console = Console(file=file)
    table = Table(box=box.HORIZONTALS, show_edge=False)
    table.add_column(overflow="fold")
    for heading in HEADINGS:
        table.add_column(heading, justify="right", no_wrap=True)
    for rows in sections(scores):
        for row in rows:
            table.add_row(_encodable(Text(row.name), console), *row.cells, style="bold" if row.is_total else None)
        table.add_section()
    console.print(table)


def _lines(scene: Scene, palette: Palette) -> Iterator[Text]:
    if scene.document.id:
        yield Text(one_line(scene.document.id), style="dim")
    yield _bracketed(scene, palette)
    for arc in scene.arcs:
        head, tail = (_quote(scene, scene.marks[index], palette) for index in (arc.head, arc.tail))
        score = "" if arc.score is None else f"  {arc.score:.2f}"
        yield Text.assemble("  ", head, (" --", "dim"), one_line(arc.label), ("--> ", "dim"), tail, (score, "dim"))
    for event in scene.events:
        roles = ((role, _quote(scene, scene.marks[index], palette)) for role, index in scene.roles(event))
        cells = Text(", ").join(Text.assemble((role and f"{role}: ", "dim"), quote) for role, quote in roles)
        score = "" if event.score is None else f"  {event.score:.2f}"
        yield Text.assemble("  ", (one_line(event.type), "bold"), "  ", cells, (score, "dim"))
    for mentions in scene.chains():
        quotes = Text(", ").join(_quote(scene, mention, palette) for mention in mentions)
        yield Text.assemble("  ", (mentions[0].label, "bold"), " ", quotes)


def _bracketed(scene: Scene, palette: Palette) -> Text:
    """`[Ana PER]`. Where a span crosses another it is cut in two, and dots mark the cut."""
    text, colours = Text(), [""]
    for event in nest(scene):
        match event:
            case Open(piece):
                colours.append(_colour(scene.marks[piece.mark], palette))
                text.append("[" if piece.is_first else "[...", colours[-1])
            case Close(piece):
                label = one_line(scene.marks[piece.mark].label)
                if piece.is_last and label:
                    text.append(f" {label}", f"bold {colours[-1]}")
                text.append("]" if piece.is_last else "...]", colours.pop())
            case _:
                text.append(without_embeddings(event), colours[-1])
    return text


def _quote(scene: Scene, mark: Mark, palette: Palette) -> Text:
    return Text(scene.quote(mark), style=_colour(mark, palette))


def _colour(mark: Mark, palette: Palette) -> str:
    return _COLOURS[palette.colour_of(mark) % len(_COLOURS)]


def _encodable(text: Text, console: Console) -> Text:
    """Put a question mark for each character that a legacy encoding lacks, rather than fail."""
    text.plain = text.plain.encode(console.encoding, "replace").decode(console.encoding)
    return text
