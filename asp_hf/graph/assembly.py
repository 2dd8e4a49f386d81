"""Gather the findings of all documents, and join them into nodes and edges."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from networkx import MultiDiGraph

from ..processing.aliases import Aliases
from ..processing.document import Span
from ..processing.english_cast import Cast
from ..processing.english_linking import best_spelling
from ..processing.questions import as_words
from .findings import Findings
from .identities import Identity
from .vocabulary import SHARED_SENTENCES, SYMMETRIC

Quote = dict[str, Any]
_QUOTES_OF_A_NODE = 5


@dataclass(eq=False)
class _Part:
    """What one document says of a node. It keeps quotes, and not the document."""

    type: str
    is_person: bool
    spellings: Counter[str]
    alias: str | None
    mentions: list[dict[str, Any]]
    evidence: list[Quote]

    @property
    def name(self) -> str:
        return self.alias or best_spelling(self.spellings)


class _Statement(NamedTuple):
    head: _Part
    type: str
    tail: _Part
    score: float
    quote: Quote
    has_pronoun: bool


@dataclass
class Assembly:
    """The parts of nodes and the statements about them. The `symmetric` relations are known to have no direction."""

    symmetric: Collection[str]
    aliases: Aliases | None
    _parts: list[_Part] = field(default_factory=list)
    _statements: list[_Statement] = field(default_factory=list)

    def add(self, findings: Findings, name: Hashable) -> None:
        parts = {identity: _part(identity, findings, name) for identity in findings.identities}
        self._parts += parts.values()
        for head, label, tail, score in findings.facts:
            said = (score, _quote(findings, name, head.span, tail.span), head.is_pronoun or tail.is_pronoun)
            self._statements.append(_Statement(parts[head.identity], label, parts[tail.identity], *said))

    def graph(self) -> MultiDiGraph:
        graph, node_of = MultiDiGraph(), dict[_Part, str]()
        for parts in _same_nodes(self._parts, self.aliases):
            attributes = _node(parts)
            node_of |= dict.fromkeys(parts, key := _new_key(graph, attributes))
            graph.add_node(key, **attributes)
        pairs = defaultdict(list)
        for said in self._statements:
            if node_of[said.head] != node_of[said.tail]:
                pairs[frozenset((node_of[said.head], node_of[said.tail])), said.type].append(said)
        for (_, label), statements in pairs.items():
            ways = defaultdict(list)
            for said in sorted(statements, key=lambda said: -said.score):
                ways[node_of[said.head], node_of[said.tail]].append(said)
            is_symmetric = self._is_symmetric(label, list(ways.values()))
            for ends, each in {next(iter(ways)): statements}.items() if is_symmetric else ways.items():
                graph.add_edge(*ends, label, **_edge(each), symmetric=is_symmetric)
        return graph

    def _is_symmetric(self, label: str, ways: Sequence[Sequence[_Statement]]) -> bool:
        """A model that reads labels by name shows that a relation has no direction by finding both in one sentence."""
        if label == SHARED_SENTENCES or label in self.symmetric or as_words(label) in SYMMETRIC:
            return True
        return len(ways) == 2 and not {_place(said) for said in ways[0]}.isdisjoint(map(_place, ways[1]))


def _part(identity: Identity, findings: Findings, document: Hashable) -> _Part:
    spans = sorted(identity.names + identity.pronouns, key=lambda span: span.start)
    first_names = {findings.sentences.number_of(span): span for span in identity.names[:_QUOTES_OF_A_NODE]}
    mentions = [{"document": document, "start": span.start, "end": span.end} for span in spans]
    evidence = [_quote(findings, document, span) for _, span in sorted(first_names.items())]
    alias = identity.bearer.alias if identity.bearer else None
    return _Part(identity.type, identity.is_person, identity.spellings, alias, mentions, evidence)


def _quote(findings: Findings, document: Hashable, *spans: Span) -> Quote:
    start, end = findings.sentences.around(spans)
    return {"document": document, "start": start, "end": end, "text": findings.document.text[start:end]}


def _same_nodes(parts: Sequence[_Part], aliases: Aliases | None) -> Iterable[list[_Part]]:
    """Those of one type whose names surely have one bearer. A given name alone says too little outside its document."""
    names, by_type = {part: part.name for part in parts}, defaultdict(list)
    for part in parts:
        by_type[part.type].append(part)
    keys: dict[_Part, object] = {}
    for members in by_type.values():
        are_people = any(part.is_person for part in members)
        cast = Cast.of_entities([names[part] for part in members], are_people, aliases)
        for part in members:
            name, bearer = cast.name_of(names[part]), cast.bearer_of(names[part])
            is_vague = not bearer or (name and name.is_given_name and not bearer.alias)
            keys[part] = names[part].casefold() if is_vague else bearer
    nodes = defaultdict(list)
    for part in parts:
        nodes[part.type, keys[part]].append(part)
    return nodes.values()


def _node(parts: Sequence[_Part]) -> dict[str, Any]:
    spellings = Counter[str]()
    for part in parts:
        spellings.update(part.spellings)
    name = next((part.alias for part in parts if part.alias), None) or best_spelling(spellings)
    return {
        "name": name,
        "type": parts[0].type,
        "aliases": [spelling for spelling, _ in spellings.most_common() if spelling != name],
        "mentions": [mention for part in parts for mention in part.mentions],
        "evidence": [quote for part in parts for quote in part.evidence][:_QUOTES_OF_A_NODE],
    }


def _new_key(graph: MultiDiGraph, node: dict[str, Any]) -> str:
    """The node's name, with its type if another has the name too."""
    key = node["name"]
    while key in graph:
        key = f"{key} ({node['type']})"
    return key


def _edge(statements: Sequence[_Statement]) -> dict[str, Any]:
    quotes = {_place(said): said.quote for said in statements}
    return {
        "type": statements[0].type,
        "score": max(said.score for said in statements),
        "weight": len(quotes),
        "evidence": list(quotes.values()),
        "through_pronoun": all(said.has_pronoun for said in statements),
    }


def _place(statement: _Statement) -> tuple[Hashable, int, int]:
    return statement.quote["document"], statement.quote["start"], statement.quote["end"]
