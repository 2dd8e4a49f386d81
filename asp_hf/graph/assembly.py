"""Join the records of documents into nodes and edges. Nothing depends on the order in which the records came."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from networkx import MultiDiGraph

from ..processing.aliases import owners_of
from ..processing.english_names import best_spelling
from .merging_across import LISTED, Key, node_keys
from .records import QUOTES_OF_A_NODE, Record, Statement, Thing

FORMAT_VERSION = 2


class _Source(NamedTuple):
    """A record, and what the graph calls its document."""

    document: int | str
    record: Record

    def quote(self, number: int) -> dict[str, Any]:
        file = {"file": self.record["file"]} if self.record["file"] else {}
        return {"document": self.document, **file, **self.record["quotes"][number]}


_Said = tuple[_Source, Statement]


def assemble(records: Iterable[Record], settings: dict[str, Any]) -> MultiDiGraph:
    ordered = sorted(records, key=lambda record: (isinstance(record["id"], str), record["id"], record["file"] or ""))
    sources = list(map(_Source, document_names(ordered), ordered))
    keys = list(node_keys([record["things"] for record in ordered], owners_of(settings.get("aliases"))))
    graph = MultiDiGraph(format_version=FORMAT_VERSION, settings=settings, documents=ordered)
    parts = defaultdict(list)
    for source, own in zip(sources, keys, strict=True):
        for key, thing in zip(own, source.record["things"], strict=True):
            parts[key].append((source, thing))
    nodes = _add_nodes(graph, parts)
    pairs: defaultdict[object, defaultdict[tuple[str, str], list[_Said]]] = defaultdict(lambda: defaultdict(list))
    for source, own in zip(sources, keys, strict=True):
        for said in source.record["statements"]:
            head, tail = nodes[own[said["head"]]], nodes[own[said["tail"]]]
            if head != tail:
                pairs[frozenset((head, tail)), said["type"]][head, tail].append((source, said))
    for ways in pairs.values():
        _add_edges(graph, ways)
    return graph


def document_names(records: Sequence[Record]) -> list[int | str]:
    """Each document's id, with its file before it if another has that id too."""
    counts = Counter(record["id"] for record in records)
    return [f"{r['file']}: {r['id']}" if r["file"] and counts[r["id"]] > 1 else r["id"] for r in records]


def _add_nodes(graph: MultiDiGraph, parts: dict[Key, list[tuple[_Source, Thing]]]) -> dict[Key, str]:
    """Return the nodes' keys. Of those with one name, the most mentioned has it alone, and others add their type."""
    made, nodes, taken = {key: _node(key, each) for key, each in parts.items()}, {}, set()
    for key in sorted(made, key=lambda key: (-len(made[key]["mentions"]), key)):
        node = made[key]["name"]
        while node in taken:
            node = f"{node} ({key.type})"
        taken.add(nodes.setdefault(key, node))
    graph.add_nodes_from((nodes[key], attributes) for key, attributes in made.items())
    return nodes


def _node(key: Key, parts: Sequence[tuple[_Source, Thing]]) -> dict[str, Any]:
    spellings = Counter[str]()
    for _, thing in parts:
        spellings.update(thing["spellings"])
    name = key.words if key.mark == LISTED else best_spelling(spellings)
    quotes = (source.quote(number) for source, thing in parts[:QUOTES_OF_A_NODE] for number in thing["evidence"])
    return {
        "name": name,
        "type": key.type,
        "aliases": sorted(spellings.keys() - {name}, key=lambda spelling: (-spellings[spelling], spelling)),
        "mentions": [
            {"document": source.document, "start": start, "end": end}
            for source, thing in parts
            for start, end in thing["mentions"]
        ],
        "evidence": list(quotes)[:QUOTES_OF_A_NODE],
    }


def _add_edges(graph: MultiDiGraph, ways: dict[tuple[str, str], list[_Said]]) -> None:
    """An edge for each direction of a relation between two nodes, or one for both if it has none."""
    everything = [said for each in ways.values() for said in each]
    is_symmetric = any(statement["symmetric"] for _, statement in everything)
    if is_symmetric:
        ways = {max(sorted(ways), key=lambda ends: max(statement["score"] for _, statement in ways[ends])): everything}
    for (head, tail), each in ways.items():
        ranked = sorted(each, key=lambda said: -said[1]["score"])
        places = {(source.document, statement["quote"]): source for source, statement in ranked}
        best = ranked[0][1]
        graph.add_edge(
            head,
            tail,
            best["type"],
            type=best["type"],
            score=best["score"],
            weight=len(places),
            evidence=[source.quote(number) for (_, number), source in places.items()],
            through_pronoun=all(statement["through_pronoun"] for _, statement in ranked),
            symmetric=is_symmetric,
        )
