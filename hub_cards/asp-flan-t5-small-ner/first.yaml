# First run: python hub_cards/asp-flan-t5-small-ner/prepare.py data runs/data
task: ner
model: google/flan-t5-small
lora: true
decoder_layers: 2
# Two passes over CoNLL-03 and one over the rest, shuffled together.
train: [data/conll03/eng.train, data/conll03/eng.train, runs/data/ner-extra.jsonl]
num_train_epochs: 1
dev: runs/data/ner-dev.jsonl
output: runs/ner-first
per_device_train_batch_size: 6
learning_rate: 1.5e-3
dropout: 0.0
eval_steps: 0.25
