# First run: python hub_cards/asp-t5-base-conll04/prepare.py data runs/data
task: ere
model: google-t5/t5-base
lora: true
decoder_layers: 2
# Two passes over train and three over its swapped copies, shuffled together.
train: [data/conll04/train.json, data/conll04/train.json, runs/data/conll04-swapped.jsonl]
num_train_epochs: 1
dev: data/conll04/dev.json
output: runs/t5-base-first
learning_rate: 1e-3
relative_learning_rate: 0.02
load_best_model_at_end: false
eval_steps: 0.5
save_steps: 0.125
