# The settings were chosen on dev, which then joins the training data, as in the authors' code.
task: ere
model: google/flan-t5-small
lora: true
train: [data/conll04/train.json, data/conll04/dev.json]
output: runs/ere
num_train_epochs: 10
learning_rate: 1.5e-3
save_steps: 0.1
