# First run first.yaml. This stage adds the dev sentences, which the authors also train on, and keeps its last weights.
task: ere
model: runs/ere-first
lora: true
train: [data/conll04/train.json, data/conll04/dev.json, data/conll04/dev.json]
output: runs/ere
num_train_epochs: 2
learning_rate: 8e-4
head_learning_rate: 5e-4
save_steps: 0.25
