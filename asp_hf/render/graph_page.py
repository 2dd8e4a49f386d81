"""A graph as one self-contained page: a map to pan and zoom, and beside it the search, filters and evidence."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import isfinite
from typing import Any

from networkx import MultiDiGraph

from .assets import whole_page
from .graph_layout import layout
from .markup import Attribute, Markup, data_script, element, folded_row, join, start_tag
from .palette import colour_style
from .printable import one_line, printable
from .scene import NO_TYPE

_TITLE = "Graph"
_MAP_HELP = (
    "Drag to move and scroll to zoom, or use the arrow keys, + and -. Click a node or an edge for its sentences."
)


def graph_page(graph: MultiDiGraph) -> str:
    """The HTML of a page that shows the graph.

    Args:
        graph: Its nodes have a `name`, a `type`, `aliases`, `mentions` and perhaps `evidence`. Its edges have a `type`,
            a `score` and `evidence`, and perhaps a `weight` and `symmetric`.
    """
    if not graph:
        message = element("p", "The graph is empty: no entities were found.", id="empty")
        return whole_page(_TITLE, message, styles=["graph.css"], scripts=[])
    data = _Data(graph)
    body = join(
        start_tag("input", id="search", type="search", placeholder="Search names", aria_label="Search names"),
        element("details", element("summary", "Filters"), *_filters(data), id="filters", open="open"),
        element("main", *_map()),
        element("aside", id="panel", tabindex=-1, aria_label="Nodes and their sentences"),
        element("noscript", "This page needs JavaScript to draw the graph."),
        data_script("graph", data.to_dict()),
    )
    scripts = ["graph_model.js", "graph_map.js", "graph_labels.js", "graph_panel.js", "graph_page.js"]
    return whole_page(_TITLE, body, styles=["graph.css"], scripts=scripts)


class _Data:
    """The graph as the page's script reads it. Documents and sentences stand once, and are named by number."""

    def __init__(self, graph: MultiDiGraph) -> None:
        self.documents: dict[Hashable, int] = {}
        self.sentences: dict[tuple[int, int, str], int] = {}
        numbers = {key: number for number, key in enumerate(graph)}
        self.edges = [self._edge(numbers[head], numbers[tail], edge) for head, tail, edge in graph.edges(data=True)]
        positions = layout(len(graph), ((edge["head"], edge["tail"]) for edge in self.edges)).round(2).tolist()
        placed = zip(graph.nodes(data=True), positions, strict=True)
        self.nodes = [self._node(key, node) | {"x": x, "y": y} for (key, node), (x, y) in placed]

    def to_dict(self) -> dict[str, Any]:
        documents = ["" if name is None else one_line(str(name)) for name in self.documents]
        return {"nodes": self.nodes, "edges": self.edges, "documents": documents, "sentences": list(self.sentences)}

    def _node(self, key: Hashable, node: Mapping[str, Any]) -> dict[str, Any]:
        mentions = node.get("mentions") or []
        return self._typed_with_evidence(node) | {
            "name": one_line(str(node.get("name", key))),
            "aliases": [one_line(alias) for alias in node.get("aliases") or []],
            "mentions": [(self._document(span), int(span["start"]), int(span["end"])) for span in mentions],
        }

    def _edge(self, head: int, tail: int, edge: Mapping[str, Any]) -> dict[str, Any]:
        figures = {name: float(edge[name]) for name in ("score", "weight") if edge.get(name) is not None}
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
        return self.sentences.setdefault((self._document(sentence), int(sentence["start"]), text), len(self.sentences))


def _map() -> Iterator[Markup]:
    yield element("canvas", tabindex=0, role="img", aria_label=f"A map of the graph. {_MAP_HELP}")
    yield element("div", id="shown", role="status")
    yield element(
        "div",
        element("button", "+", id="zoom-in", aria_label="Zoom in"),
        element("button", "\N{MINUS SIGN}", id="zoom-out", aria_label="Zoom out"),
        element("button", "Fit", id="fit"),
        id="zoom",
        class_="row",
    )
    yield element("div", _MAP_HELP, class_="hint")


def _filters(data: _Data) -> Iterator[Markup]:
    yield _type_filter("Nodes", "node", data.nodes)
    if not data.edges:
        return
    yield _type_filter("Edges", "edge", data.edges)
    if len({edge.get("score") for edge in data.edges}) > 1:
        yield _slider("score", "Least score", min=0, max=1, step="0.01", value=0)
    if (heaviest := max(edge.get("weight", 1) for edge in data.edges)) > 1:
        yield _slider("weight", "Least shared sentences", min=1, max=int(heaviest), value=1)
    yield element("div", _checkbox("lone", "nodes without edges"), class_="row")


def _type_filter(caption: str, group: str, items: Sequence[Mapping[str, Any]]) -> Markup:
    counts = Counter(item["type"] for item in items).most_common()
    boxes = [
        _checkbox(group, name, element("small", f"{count:,}"), style=colour_style(rank) if group == "node" else None)
        for rank, (name, count) in enumerate(counts)
    ]
    return folded_row(caption, [_checkbox(f"every-{group}", "all"), *boxes] if len(boxes) > 1 else boxes)


def _checkbox(group: str, name: str, count: str = "", style: str | None = None) -> Markup:
    box = start_tag("input", type="checkbox", name=group, value=name, checked="checked", autocomplete="off")
    return element("label", box, element("bdi", name), count, style=style)


def _slider(name: str, caption: str, **bounds: Attribute) -> Markup:
    slider = start_tag("input", type="range", id=name, autocomplete="off", **bounds)
    return element("label", caption, slider, element("output", for_=name), class_="slider")
