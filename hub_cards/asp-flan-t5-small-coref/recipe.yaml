# Text that the large model's first stage labelled, and the gold data. README.md has the commands that come first.
extends: ../asp-flan-t5-large-coref/first.yaml
model: google/flan-t5-small
lora_rank: 64
train: [runs/data/coref-taught.jsonl, runs/data/coref-0.jsonl, runs/data/coref-1.jsonl]
dev: runs/data/coref-dev.jsonl
output: runs/coref
hide_singletons: [ontonotes]
separate_names: true
window: 512
windows_per_example: 4
recent_candidates: 96
retrieved_candidates: 48
num_train_epochs: 2
per_device_train_batch_size: 16
learning_rate: 1.2e-3
head_learning_rate: 1e-3
relative_learning_rate: 0.02
dropout: 0.0
