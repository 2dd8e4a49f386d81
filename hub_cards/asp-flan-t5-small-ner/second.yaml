# The second stage goes over the same data again, in another order and with dropout.
extends: first.yaml
model: runs/ner-first
output: runs/ner-second
data_seed: 1
learning_rate: 1e-3
head_learning_rate: 5e-4
dropout: 0.05
eval_steps: 0.5
