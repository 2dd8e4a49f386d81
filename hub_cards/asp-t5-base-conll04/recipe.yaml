# In the second stage dev joins the training data, as in the authors' code.
extends: first.yaml
model: runs/t5-base-first
train:
  - data/conll04/train.json
  - data/conll04/dev.json
  - data/conll04/train.json
  - data/conll04/dev.json
  - runs/data/conll04-swapped-with-dev.jsonl
num_train_epochs: 1.4
dev: null
output: runs/t5-base-conll04
exclusive_relations: true
learning_rate: 7e-4
relative_learning_rate: 0.015
head_learning_rate: 7e-4
