"""Train models with the Hugging Face Trainer, fully or with LoRA."""
