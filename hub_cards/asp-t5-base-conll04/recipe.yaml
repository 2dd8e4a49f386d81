# Dev joins the training data, as in the authors' code.
task: ere
model: google-t5/t5-base
lora: true
decoder_layers: 2
train: [data/conll04/train.json, data/conll04/dev.json]
output: runs/t5-base-conll04
num_train_epochs: 8
learning_rate: 1e-3
save_steps: 0.0625
