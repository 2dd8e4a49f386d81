# For `asp-hf compare`. Nine models are fitted, so each gets a small budget.
model: google/flan-t5-small
lora: true
decoder_layers: 2
train: data/conll04/train.json
dev: data/conll04/dev.json
test: data/conll04/test.json
output: runs/study
num_train_epochs: 3
learning_rate: 2e-3
dropout: 0.0
eval_steps: 0.5
