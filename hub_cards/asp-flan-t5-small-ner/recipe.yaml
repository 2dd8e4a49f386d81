# The third stage has wider windows, more genres, and names that the model cannot know.
extends: second.yaml
model: runs/ner-second
train: [data/conll03/eng.train, runs/data/ner-disguised.jsonl, runs/data/ner-more.jsonl]
output: runs/ner
window: 256
per_device_train_batch_size: 5
learning_rate: 7e-4
relative_learning_rate: 0.012
load_best_model_at_end: false
eval_steps: 0.5
save_steps: 0.125
