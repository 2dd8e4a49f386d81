# First run: python hub_cards/asp-flan-t5-large-coref/prepare.py data runs/data
extends: ../common.yaml
task: coref
model: google/flan-t5-large
lora_rank: 8
train:
  - runs/data/coref-0.jsonl
  - runs/data/coref-1.jsonl
  - runs/data/coref-2.jsonl
  - runs/data/coref-3.jsonl
  - runs/data/coref-4.jsonl
  - runs/data/coref-5.jsonl
output: runs/coref-large-first
# This stage teaches the small model, so it reports what it finds: it hides no singletons, and has no rule for names.
schemes: [ontonotes, litbank]
separate_names: false
window: 768
windows_per_example: 3
head_size: 224
nested: true
reach: 40
max_closes: 8
recent_candidates: 128
retrieved_candidates: 64
retrieval_reach: 2048
num_train_epochs: 1.5
per_device_train_batch_size: 2
learning_rate: 7e-4
head_learning_rate: 5e-4
relative_learning_rate: 0.01
