"""One graph of many passages, handed back passage by passage, as other libraries' graph stores take it."""

from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

from ..checkpoints.loading import load
from ..graph.building import build_graph
from ..processing.document import Document


class Thing(NamedTuple):
    key: str
    type: str
    properties: dict[str, Any]


class Fact(NamedTuple):
    head: str
    type: str
    tail: str
    properties: dict[str, Any]


class PassageGraphs:
    """`build_graph` with models that are loaded once. Properties are flat, since graph databases hold no maps."""

    def __init__(self, model: Any = "open", coref: Any = "coref", **options: Any) -> None:
        model, coref = (load(each)[0] if isinstance(each, str | PathLike) else each for each in (model, coref))
        self._options = {"model": model, "coref": coref, "progress": False, **options}

    def __call__(self, texts: Sequence[str]) -> list[tuple[list[Thing], list[Fact]]]:
        ids = list(map(str, range(len(texts))))
        graph = build_graph(list(map(Document, texts, ids)), **self._options)
        things, facts = defaultdict(list), defaultdict(list)
        for key, node in graph.nodes(data=True):
            for passage in dict.fromkeys(mention["document"] for mention in node["mentions"]):
                things[passage].append(Thing(key, node["type"], {"name": node["name"], "aliases": node["aliases"]}))
        for head, tail, edge in graph.edges(data=True):
            quotes = defaultdict(list)
            for quote in edge["evidence"]:
                quotes[quote["document"]].append(quote["text"])
            for passage, evidence in quotes.items():
                facts[passage].append(Fact(head, edge["type"], tail, {"score": edge["score"], "evidence": evidence}))
        return [(things[passage], facts[passage]) for passage in ids]
