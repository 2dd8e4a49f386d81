"""Who did what in some texts: python examples/knowledge_graph.py [TEXT, FOLDER or TABLE]"""

import sys

import asp_hf

TEXT = """Bill Gates was born in Seattle. He founded Microsoft, which is based in Redmond. Microsoft acquired LinkedIn
in 2016. Reid Hoffman founded LinkedIn, after he had studied at Stanford University."""

graph = asp_hf.build_graph(
    sys.argv[1] if sys.argv[1:] else TEXT,
    labels=["person", "organization", "city"],
    relations={
        "born in": ("person", "city"),
        "studied at": ("person", "organization"),
        "founded": ("person", "organization"),
        "based in": ("organization", "city"),
        "acquired": ("organization", "organization"),
    },
)
for head, tail, edge in graph.edges(data=True):
    print(f"{head} -{edge['type']}-> {tail}: {edge['evidence'][0]['text']}")
asp_hf.write_graph(graph, "knowledge-graph.html")
