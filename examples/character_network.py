"""Who appears with whom in a novel: python examples/character_network.py NOVEL.txt"""

import sys
from pathlib import Path

import asp_hf

novel = {"text": Path(sys.argv[1]).read_text(encoding="utf-8-sig"), "scheme": "litbank"}
graph = asp_hf.build_graph([novel], labels=["PER"], model="ner")

cast = sorted(graph, key=lambda name: -len(graph.nodes[name]["mentions"]))[:20]
for name in cast:
    print(name, len(graph.nodes[name]["mentions"]), graph.nodes[name]["aliases"][:5])
for one, other, shared in sorted(graph.edges(data="weight"), key=lambda edge: -edge[2])[:10]:
    print(f"{one} and {other} share {shared} sentences")
asp_hf.write_graph(graph.subgraph(cast), "characters.html")
