"""Teach a model new labels with LoRA and the Trainer: python examples/lora_new_labels.py MODEL TRAIN DEV OUTPUT"""

import sys

from transformers import TrainingArguments, pipeline

from asp_hf import ASPTrainer, prepare_model
from asp_hf.formats import load_dataset

start, train_file, dev_file, output = sys.argv[1:]
train, dev = load_dataset(train_file), load_dataset(dev_file)

model, processor = prepare_model(start, train, task="ner", lora=True)
arguments = TrainingArguments(output, learning_rate=1e-3, num_train_epochs=10, warmup_steps=0.05, save_strategy="no")
trainer = ASPTrainer(model, arguments, train_dataset=train, eval_dataset=dev, processing_class=processor)
trainer.train()
print(trainer.evaluate())
trainer.save_model()

print(pipeline("asp-ner", model=output)(dev[0]["text"]))
