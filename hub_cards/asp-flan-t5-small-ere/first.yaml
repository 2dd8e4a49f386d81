# The first of two stages; recipe.yaml is the second.
task: ere
model: google/flan-t5-small
lora: true
train: data/conll04/train.json
dev: data/conll04/dev.json
output: runs/ere-first
num_train_epochs: 10
learning_rate: 1.5e-3
eval_steps: 0.2
