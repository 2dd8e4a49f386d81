# First run: python hub_cards/asp-flan-t5-base-open/prepare.py data runs/data
extends: ../common.yaml
task: ere
named_labels: true
model: google/flan-t5-base
lora_rank: 24
train: [runs/data/open-0.jsonl, runs/data/open-1.jsonl, runs/data/open-2.jsonl]
output: runs/open-first
verifier: google/flan-t5-base
verifier_reach: 1.5
trusted_relations: []
window: 384
pack_sentences: true
windows_per_example: 1
head_size: 256
nested: false
reach: 1
max_closes: 1
passage_reach: 0
recent_candidates: 64
num_train_epochs: 1
per_device_train_batch_size: 96
learning_rate: 1e-3
head_learning_rate: 7e-4
relative_learning_rate: 0.015
