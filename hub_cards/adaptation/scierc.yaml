# Nested entities with relations, starting from a model that knows neither.
task: ere
model: ner
lora: true
train: data/scierc/train.json
output: runs/scierc
symmetric_relations: [COMPARE, CONJUNCTION]
num_train_epochs: 1
learning_rate: 2e-3
head_learning_rate: 2e-3
dropout: 0.0
save_steps: 0.5
