"""Entities, relations and coreference with the bundled models: python examples/pipelines.py [TEXT]"""

import sys

from transformers import pipeline

import asp_hf

text = sys.argv[1] if sys.argv[1:] else "Marta Olsen works for Siemens in Munich. She joined it in 2019."

for entity in pipeline("asp-ner")(text):
    print(f"{entity['entity_group']}: {entity['word']}")

found = pipeline("asp-ere")(text)
for relation in found["relations"]:
    head, tail = (found["entities"][relation[role]]["word"] for role in ("head", "tail"))
    print(f"{relation['type']}: {head} -> {tail}")

clusters = pipeline("asp-coref")(text)["clusters"]
for cluster in clusters:
    print(" = ".join(mention["word"] for mention in cluster))
print(asp_hf.resolve_pronouns(text, clusters))
