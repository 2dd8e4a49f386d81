# What the paper's experiments share (its appendix A.1). The heads' own rate comes from the authors' code.
model: google-t5/t5-base
pointer_features: false
head_size: 4096
learning_rate: 5e-5
head_learning_rate: 3e-4
eval_strategy: epoch
