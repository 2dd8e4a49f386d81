# The second stage goes over half the copies again, in another order.
extends: first.yaml
model: runs/coref-large-first
train: [runs/data/coref-1.jsonl, runs/data/coref-3.jsonl, runs/data/coref-5.jsonl]
dev: runs/data/coref-dev.jsonl
output: runs/coref-large
hide_singletons: [ontonotes]
separate_names: true
seed: 1
learning_rate: 6e-4
