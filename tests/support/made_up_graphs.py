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


def biographies(lone=60):
    """Like the default graph of four articles: four hubs, a few small groups, and 15 types of edge."""
    generator, shape = random.Random(1), nx.MultiGraph()
    for hub, leaves in enumerate((21, 17, 14, 10)):
        shape.add_edges_from((hub, (hub, leaf)) for leaf in range(leaves))
        shape.add_edges_from(((hub, leaf), (hub, leaf, "beyond")) for leaf in range(3))
    shape.add_edges_from([(0, (1, 5)), (0, (0, 7)), (2, (2, 4)), (1, (2, 9))])
    shape.add_edges_from(
        (("pair", number), ("other", number // 2 * 2 if number < 3 else number)) for number in range(7)
    )
    shape.add_nodes_from(("lone", number) for number in range(lone))
    forms = ["{}", "{}", "{} {}", "{} {}", "University of {}", "National Conservatory of {} {}"]
    name_of = {}
    for node in shape:
        while node not in name_of:
            words = ["".join(generator.choices(SYLLABLES, k=generator.randint(2, 3))).title() for _ in range(2)]
            if (name := generator.choice(forms).format(*words)) not in name_of.values():
                name_of[node] = name
    kinds = [*EDGE_TYPES, "born in", "died in", "lives in", "studied at", "affiliated with", "created", "sibling"]
    kinds += ["parent of", "located in", "took place in"]
    facts = [(name_of[a], generator.choice(kinds), name_of[b], generator.uniform(0.5, 1)) for a, b in shape.edges()]
    return graph_of({name: generator.choice(NODE_TYPES) for name in name_of.values()}, facts)


def cast():
    """A character network, in which a node has about a mention for each sentence that it shares."""
    shape = nx.les_miserables_graph()
    graph = graph_of(dict.fromkeys(shape, "person"), [(a, "appears with", b, 1) for a, b in shape.edges])
    for head, tail, edge in graph.edges(data=True):
        edge.update(weight=shape.edges[head, tail]["weight"], symmetric=True)
    for name, count in shape.degree(weight="weight"):
        graph.nodes[name]["mentions"] = [{"document": "novel.txt", "start": at, "end": at + 1} for at in range(count)]
    return graph
