"""Graphs of the kind that `graph_page` takes."""

import random

import networkx as nx

SYLLABLES = ["ar", "bel", "dor", "en", "hal", "is", "kar", "lun", "mo", "nor", "os", "ra", "sten", "tor", "vik"]
NODE_TYPES = ["person", "person", "company", "place", "product"]
EDGE_TYPES = ["works for", "founded", "based in", "married to", "acquired"]


def graph_of(types, facts):
    """A graph from nodes' types by name, and facts `(head, type, tail, score)`, each stated by its own document."""
    graph = nx.MultiDiGraph()
    for name, kind in types.items():
        graph.add_node(name, name=name, type=kind, aliases=[], mentions=[])
    for number, (head, kind, tail, score) in enumerate(facts):
        text, document = f"{head} {kind} {tail}.", f"{number}.txt"
        for name, start in ((head, 100), (tail, 100 + len(text) - len(tail) - 1)):
            graph.nodes[name]["mentions"].append({"document": document, "start": start, "end": start + len(name)})
        evidence = [{"document": document, "start": 100, "end": 100 + len(text), "text": text}]
        graph.add_edge(head, tail, type=kind, score=score, evidence=evidence, weight=1, symmetric=kind == "married to")
    return graph


def named(shape):
    """Random names, types and scores on the shape of any graph."""
    generator, names = random.Random(0), {}
    while len(names) < len(shape):
        words = ("".join(generator.choices(SYLLABLES, k=2)).title() for _ in range(2))
        names[" ".join(words)] = generator.choice(NODE_TYPES)
    name_of = dict(zip(shape, names, strict=True))
    facts = [(name_of[a], generator.choice(EDGE_TYPES), name_of[b], generator.uniform(0.5, 1)) for a, b in shape.edges]
    return graph_of(names, facts)


def corpus_like(count):
    """Two thirds of the nodes in one component with hubs, and the rest in components of one to five."""
    parts, generator = [nx.dual_barabasi_albert_graph(count * 2 // 3, 1, 3, 0.7, seed=0)], random.Random(0)
    while left := count - sum(map(len, parts)):
        parts.append(nx.star_graph(min(left, generator.choice([1, 1, 2, 2, 2, 3, 4, 5])) - 1))
    return named(nx.disjoint_union_all(parts))
