"""A graph as one self-contained page: a map with its legend, and beside it the facts and their sentences."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from math import isfinite
from typing import Any

from networkx import MultiDiGraph

from .assets import whole_page
from .graph_layout import layout
from .markup import Attribute, Markup, data_script, element, join, start_tag
from .palette import colour_style
from .printable import one_line, printable
from .scene import NO_TYPE

_MAP_HELP = (
    "Drag to move and scroll to zoom, or use the arrow keys, + and -. Click a node or an edge for its sentences."
)
_NAMES_IN_TITLE = 3
# A thin line shows few hues apart, so its pattern tells the rest.
_LINE_HUES = (255, 25, 145, 65, 320, 200)
_LINE_PATTERNS = ("solid", "dashed", "dotted")


def graph_page(graph: MultiDiGraph) -> str:
    """The HTML of a page that shows the graph.

    Args:
        graph: Its nodes have a `name`, a `type`, `aliases`, `mentions` and perhaps `evidence`. Its edges have a `type`,
            a `score` and `evidence`, and perhaps a `weight` and `symmetric`.
    """
    if not graph:
        message = element("p", "The graph is empty: no entities were found.", id="empty")
        return whole_page("Graph", message, styles=["graph.css"], scripts=[])
    data = _Data(graph)
    title = _title(list(data.documents))
    body = join(
        element("main", _header(title), _map(), element("form", *_filters(data), id="filters", aria_label="Filters")),
        element(
            "aside",
            start_tag("input", id="search", type="search", placeholder="Search names", aria_label="Search names"),
            element("section", id="panel", tabindex=-1, aria_label="Facts and their sentences"),
        ),
        element("section", id="printout"),
        element("noscript", "This page needs JavaScript to draw the graph."),
        data_script("graph", data.to_dict()),
    )
    scripts = [f"graph_{part}.js" for part in ("model", "map", "labels", "panel", "page")]
    return whole_page(title, body, styles=["graph.css"], scripts=scripts)


class _Data:
    """The graph as the page's script reads it. Documents and sentences stand once, and are named by number."""

    def __init__(self, graph: MultiDiGraph) -> None:
        self.documents: dict[Hashable, int] = {}
        self.sentences: dict[tuple[int, int, str, int | None], int] = {}
        numbers = {key: number for number, key in enumerate(graph)}
        self.edges = [self._edge(numbers[head], numbers[tail], edge) for head, tail, edge in graph.edges(data=True)]
        positions = layout(len(graph), ((edge["head"], edge["tail"]) for edge in self.edges)).round(2).tolist()
        placed = zip(graph.nodes(data=True), positions, strict=True)
        self.nodes = [self._node(key, node) | {"x": x, "y": y} for (key, node), (x, y) in placed]
        # In a character network, an edge only says that two nodes share sentences.
        self.is_network = len({edge["type"] for edge in self.edges}) == 1 and all(
            edge["symmetric"] and "weight" in edge for edge in self.edges
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": self.nodes,
            "edges": self.edges,
            "documents": list(map(_document_name, self.documents)),
            "sentences": list(self.sentences),
            "isNetwork": self.is_network,
        }

    def _node(self, key: Hashable, node: Mapping[str, Any]) -> dict[str, Any]:
        mentions = node.get("mentions") or []
        return self._typed_with_evidence(node) | {
            "name": one_line(str(node.get("name", key))),
            "aliases": [one_line(alias) for alias in node.get("aliases") or []],
            "mentions": [(self._document(span), int(span["start"]), int(span["end"])) for span in mentions],
        }

    def _edge(self, head: int, tail: int, edge: Mapping[str, Any]) -> dict[str, Any]:
        # The filters must see the score that the reader sees.
        figures = {name: round(float(edge[name]), 2) for name in ("score", "weight") if edge.get(name) is not None}
        return (
            self._typed_with_evidence(edge)
            | {"head": head, "tail": tail, "symmetric": bool(edge.get("symmetric"))}
            | {name: figure for name, figure in figures.items() if isfinite(figure)}
        )

    def _typed_with_evidence(self, item: Mapping[str, Any]) -> dict[str, Any]:
        evidence = [self._sentence(sentence) for sentence in item.get("evidence") or []]
        return {"type": one_line(item.get("type") or "") or NO_TYPE, "evidence": evidence}

    def _document(self, span: Mapping[str, Any]) -> int:
        return self.documents.setdefault(span["document"], len(self.documents))

    def _sentence(self, sentence: Mapping[str, Any]) -> int:
        # The text keeps its length, so that the offsets of mentions still find their words.
        text = printable(sentence["text"].replace("\r", " "))
        page = int(sentence["page"]) if sentence.get("page") else None
        entry = self._document(sentence), int(sentence["start"]), text, page
        return self.sentences.setdefault(entry, len(self.sentences))


def _document_name(document: Hashable) -> str:
    name = "" if document is None else one_line(str(document))
    return f"document {name}" if name.isdecimal() else name


def _title(documents: Sequence[Hashable]) -> str:
    names = [one_line(document) for document in documents if isinstance(document, str)]
    if not names:
        return "Graph"
    rest = len(documents) - len(names[:_NAMES_IN_TITLE])
    return f"Graph of {', '.join(names[:_NAMES_IN_TITLE])}" + (f" and {rest:,} more" if rest else "")


def _header(title: str) -> Markup:
    return element(
        "header",
        element("h1", title),
        element("span", id="shown", role="status"),
        element("button", "+", id="zoom-in", aria_label="Zoom in"),
        element("button", "\N{MINUS SIGN}", id="zoom-out", aria_label="Zoom out"),
        element("button", "Fit", id="fit"),
        element("button", "Reset", id="reset"),
    )


def _map() -> Markup:
    canvas = element("canvas", tabindex=0, role="img", aria_label=f"A map of the graph. {_MAP_HELP}")
    return element("div", canvas, id="map")


def _filters(data: _Data) -> Iterator[Markup]:
    """The boxes of the types are also the map's legend."""
    if data.edges:
        yield element("div", *_thresholds(data), class_="row", id="thresholds")
    yield element(
        "div",
        _type_filter("edge", data.edges, _line_style) if data.edges else "",
        _type_filter("node", data.nodes, colour_style),
        id="legend",
    )


def _thresholds(data: _Data) -> Iterator[Markup]:
    if len({edge.get("score") for edge in data.edges}) > 1:
        yield _slider("score", "Least score", min=0, max=1, step="0.01", value=0)
    if (heaviest := max(edge.get("weight", 1) for edge in data.edges)) > 1:
        yield _slider("weight", "Least sentences", min=1, max=int(heaviest), value=1)
    yield element("label", start_tag("input", type="checkbox", id="lone", autocomplete="off"), "nodes without edges")


def _type_filter(group: str, items: Sequence[Mapping[str, Any]], style: Callable[[int], str]) -> Markup:
    boxes = [
        _checkbox(group, name, element("small", f"{count:,}"), style(rank))
        for rank, (name, count) in enumerate(Counter(item["type"] for item in items).most_common())
    ]
    every = _checkbox(f"every-{group}", f"all {group}s") if len(boxes) > 1 else ""
    return element("div", every, *boxes, class_="row", role="group", aria_label=f"Types of {group}s")


def _line_style(rank: int) -> str:
    lap, place = divmod(rank, len(_LINE_HUES))
    return f"--hue:{_LINE_HUES[place]};--line:{_LINE_PATTERNS[lap % len(_LINE_PATTERNS)]}"


def _checkbox(group: str, name: str, count: str = "", style: str | None = None) -> Markup:
    box = start_tag("input", type="checkbox", name=group, value=name, checked="checked", autocomplete="off")
    return element("label", box, element("bdi", name), count, style=style)


def _slider(name: str, caption: str, **bounds: Attribute) -> Markup:
    slider = start_tag("input", type="range", id=name, autocomplete="off", **bounds)
    return element("label", caption, slider, element("output", for_=name), class_="slider")
