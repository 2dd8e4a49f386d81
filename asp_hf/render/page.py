"""The page around the articles: a header, and the styles and scripts that make it self-contained."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template

from .article import article, hue_style
from .markup import Markup, element, join, start_tag
from .palette import Palette
from .printable import one_line
from .scene import Scene, Verdict


def page(scenes: Sequence[Scene], *, compared: bool) -> str:
    palette = Palette()
    articles = [
        article(scene, scene.document.id or (str(number) if len(scenes) > 1 else None), palette)
        for number, scene in enumerate(scenes, start=1)
    ]
    return Template(_asset("page.html")).substitute(
        title="Predictions against gold" if compared else "Annotated text",
        style=_asset("page.css"),
        header=join(*(_filters(scenes) if compared else _legend(scenes, palette))),
        articles="\n".join(articles),
        script=_asset("arcs.js") + _asset("page.js"),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _legend(scenes: Sequence[Scene], palette: Palette) -> Iterator[Markup]:
    yield element("span", f"{len(scenes):,} document{'' if len(scenes) == 1 else 's'}", class_="total")
    counts = Counter(mark.label for scene in scenes for mark in scene.marks if not mark.clusters)
    for label, colour in palette.types.items():
        name = element("bdi", one_line(label) or "no type")
        yield element("span", name, _count(counts[label]), class_="key", style=hue_style(colour))


def _filters(scenes: Sequence[Scene]) -> Iterator[Markup]:
    errors = [scene.errors() for scene in scenes]
    counts = Counter(error.verdict for found in errors for error in found)
    yield _filter("all", "all documents", len(scenes), checked="checked")
    yield _filter("errors", "with errors", sum(map(bool, errors)))
    for verdict in Verdict:
        if counts[verdict]:
            yield _filter(verdict, verdict, counts[verdict], verdict=verdict)
    if counts:
        yield element("button", "next error", element("kbd", "n"), id="next-error")


def _filter(value: str, name: str, count: int, verdict: Verdict | None = None, checked: str | None = None) -> Markup:
    choice = start_tag("input", type="radio", name="filter", value=value, checked=checked, autocomplete="off")
    return element("label", choice, name, _count(count), data_verdict=verdict)


def _count(count: int) -> Markup:
    return element("small", f"{count:,}")
