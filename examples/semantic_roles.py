"""Print who did what to whom, with a model from the recipe hub_cards/events/propbank.yaml.

python examples/semantic_roles.py runs/propbank "Ana sold her boat to Bo before she moved."
"""

import sys

import asp_hf

model, text = sys.argv[1:]
found = asp_hf.pipeline(model)(text)
words = [entity["word"] for entity in found["entities"]]
for event in found["events"]:
    print(words[event["trigger"]], *(f"[{each['role']} {words[each['entity']]}]" for each in event["arguments"]))
