# First run: python hub_cards/asp-flan-t5-large-ner/prepare.py data runs/data
extends: ../common.yaml
task: ner
model: google/flan-t5-large
lora_rank: 8
train:
  - data/conll03/eng.train
  - data/conll03/eng.train
  - runs/data/ner-disguised.jsonl
  - runs/data/ner-others.jsonl
  - runs/data/ner-forms.jsonl
dev: data/conll03/eng.testa
output: runs/ner-large
window: 384
nested: false
reach: 1
max_closes: 1
num_train_epochs: 2
per_device_train_batch_size: 12
learning_rate: 7e-4
head_learning_rate: 5e-4
relative_learning_rate: 0.01
