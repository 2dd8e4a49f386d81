# The large model's data, and the text that it labelled. README.md has the commands that come first.
extends: ../asp-flan-t5-large-ner/recipe.yaml
model: google/flan-t5-small
lora_rank: 48
train:
  - runs/data/ner-taught.jsonl
  - data/conll03/eng.train
  - data/conll03/eng.train
  - data/conll03/eng.train
  - runs/data/ner-disguised.jsonl
  - runs/data/ner-others.jsonl
  - runs/data/ner-forms.jsonl
output: runs/ner
window: 256
num_train_epochs: 3
per_device_train_batch_size: 96
learning_rate: 1.2e-3
head_learning_rate: 1e-3
relative_learning_rate: 0.02
