# Semantic role labelling, the paper's example of n-tuples: every predicate is a trigger. docs/events.md has the commands.
model: ere
lora: true
train: runs/data/propbank-train.jsonl
dev: runs/data/propbank-dev.jsonl
output: runs/propbank
# All events have one type, so an argument counts only with its own predicate.
metric_for_best_model: argument_attached_f1
windows_per_example: 1
per_device_train_batch_size: 16
num_train_epochs: 6
learning_rate: 1.2e-3
relative_learning_rate: 0.02
head_learning_rate: 2e-3
dropout: 0.05
