# New labels from 100 sentences. For the other domain, replace `ai` with `music`.
# For the comparison, add: --model google/flan-t5-small --decoder-layers 2
task: ner
model: ner
lora: true
train: data/crossner/ai/train.txt
output: runs/crossner-ai
num_train_epochs: 8
per_device_train_batch_size: 4
learning_rate: 2e-3
head_learning_rate: 2e-3
save_steps: 0.5
