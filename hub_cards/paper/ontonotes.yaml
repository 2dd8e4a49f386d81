# Tables 4 and 5. The paper trains on segments and evaluates whole documents: pass --window 4096 to `evaluate`.
extends: common.yaml
task: coref
train: data/ontonotes/train.english.v4_gold_conll
dev: data/ontonotes/dev.english.v4_gold_conll
output: runs/paper/ontonotes
speakers: true
singletons: false
window: 2048
windows_per_example: 1
recent_candidates: 1024
pool_antecedents: false
separate_names: false
num_train_epochs: 40
per_device_train_batch_size: 1
