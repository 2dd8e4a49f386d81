"""Graphs of format 1 hold only nodes and edges. The records of their documents are worked out from those."""

from typing import Any

from networkx import MultiDiGraph

from .records import Record, Statement, Thing
from .vocabulary import LABELS, RELATIONS, SHARED_SENTENCES

# The default relations of that time, which such a graph may have in place of today's.
_DEFAULTS = {"affiliated with": ["person", "works for", "organization"]}


def records_and_settings(graph: MultiDiGraph) -> tuple[list[Record], dict[str, Any]]:
    made = _Records(graph)
    for key, node in graph.nodes(data=True):
        for mention in node["mentions"]:
            made.thing(key, mention)["mentions"].append([mention["start"], mention["end"]])
        for quote in node["evidence"]:
            made.thing(key, quote)["evidence"].append(made.number_of_quote(quote))
    for head, tail, edge in graph.edges(data=True):
        for quote in edge["evidence"]:
            statement = Statement(
                head=made.number_of_thing(head, quote),
                type=edge["type"],
                tail=made.number_of_thing(tail, quote),
                score=edge["score"],
                quote=made.number_of_quote(quote),
                symmetric=edge["symmetric"],
                through_pronoun=edge["through_pronoun"],
            )
            made.record(quote)["statements"].append(statement)
    return list(made.records.values()), _settings(graph)


class _Records:
    """Each method makes what it returns on first use. A `place` is a mention or a quote, and names its document."""

    def __init__(self, graph: MultiDiGraph) -> None:
        self.records: dict[int | str, Record] = {}
        self._nodes, self._numbers = graph.nodes, dict[tuple[object, ...], int]()

    def record(self, place: dict[str, Any]) -> Record:
        id = place["document"]
        new = Record(id=id, file=None, text_digest=None, settings_digest=None, things=[], statements=[], quotes=[])
        return self.records.setdefault(id, new)

    def thing(self, key: str, place: dict[str, Any]) -> Thing:
        return self.record(place)["things"][self.number_of_thing(key, place)]

    def number_of_thing(self, key: str, place: dict[str, Any]) -> int:
        node, own = self._nodes[key], self.record(place)["things"]
        if (number := self._numbers.setdefault((place["document"], key), len(own))) == len(own):
            spellings = dict.fromkeys(node["aliases"], 1) | {node["name"]: 4}  # Enough for it to stay the name.
            own.append(Thing(type=node["type"], name=node["name"], spellings=spellings, mentions=[], evidence=[]))
        return number

    def number_of_quote(self, quote: dict[str, Any]) -> int:
        own, place = self.record(quote)["quotes"], (quote["document"], quote["start"], quote["end"])
        if (number := self._numbers.setdefault(place, len(own))) == len(own):
            own.append({key: value for key, value in quote.items() if key != "document"})
        return number


def _settings(graph: MultiDiGraph) -> dict[str, Any]:
    """The defaults if the graph has no other types than theirs, and else the types that it has."""
    labels = sorted({label for _, label in graph.nodes(data="type")})
    relations = sorted({label for *_, label in graph.edges(data="type")})
    if {*labels} <= {*LABELS} and {*relations} <= {*RELATIONS, *_DEFAULTS}:
        return {}
    return {"labels": labels, "relations": [label for label in relations if label != SHARED_SENTENCES] or None}
