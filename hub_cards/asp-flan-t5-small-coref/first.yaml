# First run: python hub_cards/asp-flan-t5-small-coref/prepare.py data runs/data
task: coref
model: google/flan-t5-small
lora: true
decoder_layers: 4
# Two passes over LitBank and one over OntoGUM, shuffled together.
train: [runs/data/coref-litbank.jsonl, runs/data/coref-litbank.jsonl, runs/data/coref-ontogum.jsonl]
num_train_epochs: 1
dev: runs/data/coref-dev.jsonl
output: runs/coref-first
schemes: [ontonotes, litbank]
hide_singletons: [ontonotes]
windows_per_example: 3
learning_rate: 1.5e-3
dropout: 0.0
eval_steps: 0.34
