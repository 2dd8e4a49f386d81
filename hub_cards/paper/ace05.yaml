# Table 3. First run truecase.py on the files of DyGIE's preprocessing.
extends: conll04.yaml
train: runs/data/ace05/train.jsonl
dev: runs/data/ace05/dev.jsonl
output: runs/paper/ace05
head_size: 150
symmetric_relations: [PER-SOC]
context: 96
