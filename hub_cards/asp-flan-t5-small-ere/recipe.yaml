# The teacher's data, and the text that it labelled. README.md has the commands that come first.
extends: teacher.yaml
model: google/flan-t5-small
lora_rank: 32
train:
  - runs/data/ere-taught.jsonl
  - data/conll04/train.json
  - data/conll04/train.json
  - data/conll04/train.json
  - data/conll04/train.json
  - runs/data/conll04-swapped.jsonl
  - runs/data/conll04-swapped.jsonl
  - runs/data/ere-contrasts.jsonl
output: runs/ere
num_train_epochs: 4
per_device_train_batch_size: 128
learning_rate: 1.2e-3
head_learning_rate: 1e-3
relative_learning_rate: 0.02
dropout: 0.05
