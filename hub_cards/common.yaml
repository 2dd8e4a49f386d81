# What the recipes of the bundled models share. They are sized for one large GPU.
lora: true
decoder_layers: 2
dtype: bfloat16
bf16: true
dropout: 0.05
warmup_steps: 0.06
trim_possessives: true  # Whatever a few spans of the corpora do.
# The dev set is only watched: the last weights are kept.
eval_steps: 0.5
load_best_model_at_end: false
