# Semantic role labelling, the paper's example of n-tuples: every predicate is a trigger. docs/events.md has the commands.
model: ere
lora: true
train: runs/data/propbank-train.jsonl
output: runs/propbank
# A record is one sentence, even where an abbreviation looks like its end.
pack_sentences: true
windows_per_example: 1
num_train_epochs: 4
learning_rate: 1.2e-3
relative_learning_rate: 0.02
head_learning_rate: 2e-3
dropout: 0.0
save_steps: 0.25
