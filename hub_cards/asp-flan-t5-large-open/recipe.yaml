# First run: python hub_cards/asp-flan-t5-base-open/prepare.py data runs/data
extends: ../asp-flan-t5-base-open/first.yaml
model: google/flan-t5-large
lora_rank: 12
train: [runs/data/open-1.jsonl, runs/data/open-2-half.jsonl]
output: runs/open-large
per_device_train_batch_size: 64
learning_rate: 7e-4
verifier_reach: 4.6
