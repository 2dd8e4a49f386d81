# The third stage has wider windows, and moves the backbone further.
extends: second.yaml
model: runs/coref-second
train: [runs/data/coref-litbank.jsonl, runs/data/coref-litbank.jsonl, runs/data/coref-ontogum.jsonl]
output: runs/coref
data_seed: 1
window: 384
windows_per_example: 3
relative_learning_rate: 0.02
head_learning_rate: 5e-4
dropout: 0.05
save_steps: 0.125
