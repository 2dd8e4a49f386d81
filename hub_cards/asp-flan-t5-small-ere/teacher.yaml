# The model that labels plain text for the small one. README.md has the commands that come first.
extends: ../common.yaml
task: ere
model: google/flan-t5-large
lora_rank: 8
train:
  - data/conll04/train.json
  - data/conll04/train.json
  - runs/data/conll04-swapped.jsonl
  - runs/data/ere-contrasts-third.jsonl
dev: data/conll04/dev.json
output: runs/ere-teacher
nested: false
reach: 1
max_closes: 1
passage_reach: 0
exclusive_relations: true
num_train_epochs: 6
per_device_train_batch_size: 24
learning_rate: 7e-4
head_learning_rate: 5e-4
relative_learning_rate: 0.01
dropout: 0.1
