"""Graphs from models whose findings are scripted."""

import re
from dataclasses import replace
from functools import cache

import networkx
from tiny import find, named_model, random_model

from asp_hf import Relation, Span, build_graph
from asp_hf.graph import findings

TYPES = {
    "person": r"Marta( Olsen)?|(Peter )?Olsen|(Elizabeth )?Bennet|Lizzy|Tom( Reed)?|Jordan(?= spoke)|the Boss",
    "company": r"Halden Robotics|Halden|International Business Machines Corp\.|IBM|=SUM\S+|<q>\S+",
    "place": r"Paris, Texas|Paris|Jordan(?! spoke)",
}
RELATIONS = ["founded", "married", "knows", "sued", "visited"]
tiny_named, tiny_coref = cache(lambda: named_model()[0]), cache(lambda: random_model("coref")[0])


def scripted_builder(monkeypatch):
    """Entities are `TYPES`; `A verb B` is a relation, and `knows` is found both ways; `chains` are the clusters."""

    def build(texts, chains=(), relations=RELATIONS, types=TYPES, score=0.99, **options):
        def answer(value, is_coref, threshold):
            is_given = isinstance(value, dict)
            document = findings.Document.from_dict(value | {"relations": None}) if is_given else value
            text = document.text
            if is_coref:
                return replace(document, clusters=[cluster(text, chain) for chain in chains])
            if not is_given:
                matches = ((label, m) for label, pattern in types.items() for m in re.finditer(pattern, text))
                return replace(document, entities=[Span(*m.span(), label, 0.9) for label, m in matches])
            spans = document.entities
            between = {
                (h, t): text[spans[h].end : spans[t].start].strip()
                for h in range(len(spans))
                for t in range(len(spans))
            }
            links = [Relation(*ends, verb, score) for ends, verb in between.items() if verb in RELATIONS]
            links += [Relation(link.tail, link.head, "knows", 0.98) for link in links if link.type == "knows"]
            return replace(document, relations=links if score >= threshold else [])

        monkeypatch.setattr(
            findings,
            "predict",
            lambda model, _, inputs, threshold, **__: (
                answer(v, model.config.task == "coref", threshold) for v in inputs
            ),
        )
        return build_graph(texts, list(types), relations, model=tiny_named(), coref=tiny_coref(), **options)

    return build


def cluster(text, chain):
    """A chain lists the words of its mentions, or is a pattern that matches them all."""
    if isinstance(chain, re.Pattern):
        return [Span(*match.span(), score=0.8) for match in chain.finditer(text)]
    return [replace(find(text, words), score=0.8) for words in chain]


def read_graphml(path):
    graph = networkx.read_graphml(path)
    return networkx.relabel_nodes(graph, dict(graph.nodes(data="name")))


def triples(graph):
    return sorted((head, edge["type"], tail) for head, tail, edge in graph.edges(data=True))
