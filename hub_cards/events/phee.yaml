# Adverse and therapeutic drug events with their main arguments, on one core. docs/events.md has the commands.
model: ere
lora: true
train: runs/data/phee-train.jsonl
output: runs/phee
# A record is one sentence, even where an abbreviation looks like its end.
pack_sentences: true
windows_per_example: 1
num_train_epochs: 2
learning_rate: 1.2e-3
relative_learning_rate: 0.02
head_learning_rate: 2e-3
dropout: 0.0
save_steps: 0.25
