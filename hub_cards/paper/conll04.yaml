# Table 2.
extends: common.yaml
task: ere
train: data/conll04/train.json
dev: data/conll04/dev.json
output: runs/paper/conll04
exclusive_relations: true
num_train_epochs: 100
per_device_train_batch_size: 8
