"""Join the records of documents into nodes and edges. Nothing depends on the order in which the records came."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from networkx import MultiDiGraph

from ..processing.aliases import owners_of
from ..processing.english_names import best_spelling
from .merging_across import LISTED, Key, node_keys
from .records import QUOTES_OF_A_NODE, Occurrence, Record, Statement, Thing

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
        for value in _values(source.record):
            parts[_key_of(value, own)].append((source, value))
    nodes = _add_nodes(graph, parts)
    pairs: defaultdict[object, defaultdict[tuple[str, str], list[_Said]]] = defaultdict(lambda: defaultdict(list))
    for source, own in zip(sources, keys, strict=True):
        for said in source.record["statements"]:
            head, tail = nodes[own[said["head"]]], nodes[own[said["tail"]]]
            if head != tail:
                pairs[frozenset((head, tail)), said["type"]][head, tail].append((source, said))
    for ways in pairs.values():
        _add_edges(graph, ways)
    _add_events(graph, zip(sources, keys, strict=True), nodes)
    return graph


def document_names(records: Sequence[Record]) -> list[int | str]:
    """Each document's id, with its file before it if another has that id too."""
    counts = Counter(record["id"] for record in records)
    return [f"{r['file']}: {r['id']}" if r["file"] and counts[r["id"]] > 1 else r["id"] for r in records]


def _add_nodes(graph: MultiDiGraph, parts: dict[Key, list[tuple[_Source, Thing]]]) -> dict[Key, str]:
    """Return the nodes' keys. Of those with one name, the most mentioned has it alone, and others add their type."""
    made, nodes, taken = {key: _node(key, each) for key, each in parts.items()}, dict[Key, str](), set()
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


def _values(record: Record) -> list[Thing]:
    things = (part["thing"] for event in record.get("events", ()) for part in event["parts"])
    return [thing for thing in things if not isinstance(thing, int)]


def _key_of(thing: int | Thing, things: Sequence[Key]) -> Key:
    """Values are one node only if they are spelt alike: `$1.65 billion` is no form of `£16.5 billion`."""
    return things[thing] if isinstance(thing, int) else Key(thing["type"], thing["name"], LISTED)


def _add_events(graph: MultiDiGraph, sources: Iterable[tuple[_Source, list[Key]]], nodes: dict[Key, str]) -> None:
    """Reports that give an event the same arguments are of one event."""
    events = defaultdict(list)
    for source, own in sources:
        for event in source.record.get("events", ()):
            ends = [nodes[_key_of(part["thing"], own)] for part in event["parts"]]
            roles = frozenset(zip((part["type"] for part in event["parts"]), ends, strict=True))
            events[event["type"], roles].append((source, event, ends))
    for reports in events.values():
        _add_event(graph, reports)


def _add_event(graph: MultiDiGraph, reports: Sequence[tuple[_Source, Occurrence, list[str]]]) -> None:
    """A node, and an edge from it for each role."""
    _, first, ends = reports[0]
    name = f"{first['type']}: {', '.join(graph.nodes[end]['name'] for end in ends)}"
    parts, roles = [], defaultdict(list)
    for source, event, ends in reports:
        quote = source.record["quotes"][event["quote"]]
        place = [[quote["start"], quote["end"]]]
        thing = Thing(type=event["type"], name=name, spellings={}, mentions=place, evidence=[event["quote"]])
        parts.append((source, thing))
        for part, end in zip(event["parts"], ends, strict=True):
            said: Any = {**part, "quote": event["quote"], "symmetric": False}
            roles[part["type"], end].append((source, said))
    node = name
    while node in graph:
        node = f"{node} (event)"
    graph.add_node(node, **_node(Key(first["type"], name, LISTED), parts))
    for (_, end), each in roles.items():
        _add_edges(graph, {(node, end): each})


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
