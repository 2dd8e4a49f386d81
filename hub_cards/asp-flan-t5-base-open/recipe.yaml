# The second stage, which is sized for two CPU cores. blend.py then makes the model that ships.
model: runs/open-first
lora: true
train: [runs/data/stated.jsonl, runs/data/replayed.jsonl]
output: runs/open-second
loss_weights: {relations: 2}
replay: 0
dropout: 0
num_train_epochs: 1
per_device_train_batch_size: 12
warmup_steps: 0.04
learning_rate: 5e-4
head_learning_rate: 8e-4
relative_learning_rate: 0.008
