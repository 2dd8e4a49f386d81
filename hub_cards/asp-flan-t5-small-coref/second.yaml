# The second stage makes one more pass over both corpora, with longer examples for longer links.
extends: first.yaml
model: runs/coref-first
train: [runs/data/coref-litbank.jsonl, runs/data/coref-ontogum.jsonl]
output: runs/coref-second
windows_per_example: 5
learning_rate: 1e-3
load_best_model_at_end: false  # Eight dev documents are too few to choose by.
eval_steps: 0.5
