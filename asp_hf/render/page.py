"""The page around the articles: scores, filters, and a word on how to read it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .article import article, label
from .assets import whole_page
from .legend import Legend, Type
from .markup import Attribute, Markup, element, folded_row, join, start_tag
from .palette import colour_style
from .printable import one_line
from .scene import Annotation, Arc, Flaw, Mark, Scene, Verdict
from .score_table import HEADINGS, headline, sections

_FLAWS = {
    Flaw.REVERSED: "the label is right, but gold points the other way",
    Flaw.ARGUMENT_TYPE: "the label is right, but one of the two entities has the wrong type",
}


def page(scenes: Sequence[Scene], scores: Mapping[str, Any] | None = None) -> str:
    """With `scores`, the scenes are predictions set against gold."""
    legend, is_compared = Legend(scenes), scores is not None
    articles = [
        article(scene, scene.document.id or (str(number) if len(scenes) > 1 else None), legend)
        for number, scene in enumerate(scenes, start=1)
    ]
    header = element(
        "header",
        _scores(scores) if scores else "",
        *_type_filters(legend, is_coloured=not is_compared),
        _notation(scenes),
        element("div", " ".join(_hints(scenes)), class_="hint") if any(scene.marks for scene in scenes) else "",
    )
    body = join(
        header,
        element("nav", *_error_filters(scenes)) if is_compared else "",
        element("main", element("div", id="shown", role="status"), *articles),
        element("div", id="tip", role="status", hidden="hidden"),
    )
    title = "Predictions against gold" if is_compared else "Annotated text"
    return whole_page(title, body, styles=["page.css"], scripts=["arcs.js", "choice.js", "filters.js", "page.js"])


def _scores(scores: Mapping[str, Any]) -> Markup:
    summary = (element("span", element("b", name), f" {figures} ") for name, figures in headline(scores))
    head = element("thead", element("tr", element("td"), *(element("th", heading) for heading in HEADINGS)))
    bodies = []
    for rows in sections(scores):
        lines = (
            element(
                "tr",
                element("th", element("bdi", row.name), scope="row"),
                *(element("td", cell) for cell in row.cells),
                class_="total" if row.is_total else None,
            )
            for row in rows
        )
        bodies.append(element("tbody", *lines))
    return element("details", element("summary", *summary), element("table", head, *bodies), id="scores")


def _type_filters(legend: Legend, *, is_coloured: bool) -> Iterator[Markup]:
    def choice(kind: Type) -> Markup:
        has_colour = is_coloured and not kind.is_relation
        style = colour_style(legend.palette.colour_of_type(kind.label)) if has_colour else None
        return _radio("type", legend.numbers[kind], kind.label, legend.counts[kind], style=style)

    if entities := legend.commonest_first(relations=False):
        yield folded_row("Entities", [_radio("type", "all", "all types"), *map(choice, entities)])
    if relations := legend.commonest_first(relations=True):
        yield folded_row("Relations", list(map(choice, relations)))


def _error_filters(scenes: Sequence[Scene]) -> Iterator[Markup]:
    errors = [[item.verdict for item in scene.annotations if item.is_error] for scene in scenes]
    counts = Counter(verdict for found in errors for verdict in found)
    everything = _radio("filter", "all", "all", len(scenes))
    yield folded_row("Documents", [everything, _radio("filter", "errors", "with errors", sum(map(bool, errors)))])
    if counts:
        kinds = [_radio("filter", kind, kind, counts[kind], data_verdict=kind) for kind in Verdict if counts[kind]]
        yield folded_row("Errors", kinds)
        yield element("button", "next error", element("kbd", "n"), id="next-error")


def _radio(group: str, value: str | int, name: str, count: int | None = None, **attributes: Attribute) -> Markup:
    checked = "checked" if value == "all" else None
    choice = start_tag("input", type="radio", name=group, value=value, checked=checked, autocomplete="off")
    size = "" if count is None else element("small", f"{count:,}")
    return element("label", choice, element("bdi", one_line(name)), size, **attributes)


def _notation(scenes: Sequence[Scene]) -> str:
    """A sample of each kind of error that the page has, with its meaning."""
    samples: dict[str, Annotation] = {}
    for error in (item for scene in scenes for item in scene.annotations if item.is_error):
        samples.setdefault(_meaning(error), error)
    items = (
        element("li", element("span", label(error) or "\N{NO-BREAK SPACE}", data_verdict=error.verdict), " ", meaning)
        for meaning, error in sorted(samples.items())
    )
    return element("ul", *items, class_="notation") if samples else ""


def _meaning(error: Annotation) -> str:
    if isinstance(error, Arc) and error.flaw:
        return _FLAWS[error.flaw]
    if error.correction:
        what = "cluster" if isinstance(error, Mark) and error.clusters else "type"
        return f"the predicted {what}, struck out, then the gold one"
    return "missed: only in gold" if error.verdict == Verdict.MISSED else "spurious: only predicted"


def _hints(scenes: Sequence[Scene]) -> Iterator[str]:
    yield "Point at a highlight for its details. Click it or tab to it to keep it lit; Esc lets go."
    if any(scene.chains() for scene in scenes):
        yield "Then \N{LEFTWARDS ARROW} and \N{RIGHTWARDS ARROW} step through its cluster."
