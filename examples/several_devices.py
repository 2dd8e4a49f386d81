"""Train on several devices. The Trainer's flags follow the four arguments.

accelerate launch --config_file examples/launch/ddp.yaml examples/several_devices.py MODEL TRAIN DEV OUTPUT \
    --bf16 --deepspeed examples/launch/zero3.json
"""

import json
import sys

from transformers import HfArgumentParser, TrainingArguments, set_seed

from asp_hf import ASPTrainer, prepare_model

start, train_file, dev_file, output, *flags = sys.argv[1:]

# Every rank draws the same heads. The model comes first: once ZeRO-3's arguments exist, new weights are scattered.
set_seed(0)
model, processor = prepare_model(start, train_file)
(arguments,) = HfArgumentParser([TrainingArguments]).parse_args_into_dataclasses(["--output_dir", output, *flags])

trainer = ASPTrainer(model, arguments, train_dataset=train_file, eval_dataset=dev_file, processing_class=processor)
trainer.train()
scores = trainer.evaluate()  # All ranks take part in this and in saving, since each holds a share of the weights.
trainer.save_model()
if trainer.is_world_process_zero():
    print(json.dumps(scores))
