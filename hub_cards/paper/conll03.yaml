# Tables 1 and 6. The paper feeds whole documents, and gives no schedule for this corpus; this is its one for CoNLL-12.
extends: common.yaml
task: ner
train: data/conll03/eng.train
dev: data/conll03/eng.testa
output: runs/paper/conll03
window: 2048
num_train_epochs: 40
per_device_train_batch_size: 1
