"""Teach Flan-T5 to judge the link head's claims, and give the result to that head's model.

python -m hub_cards.verifier.train runs/open runs/verifier
"""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from torch import Tensor
from transformers import DataCollatorWithPadding, Trainer, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint
from transformers.utils import CONFIG_NAME

from asp_hf.modeling.adapters import BACKBONE, PEFT_PREFIX
from asp_hf.modeling.backbone import set_dropout
from asp_hf.modeling.configuration_asp import FORMAT_VERSION
from asp_hf.modeling.model_settings import FLAN_T5_BASE
from asp_hf.modeling.verifier import FILE, LIFT, Verifier
from asp_hf.processing.english_claims import ANSWERS
from asp_hf.processing.verification import spell
from hub_cards.sources.repositories import Cache

from .claims import Claim, training_claims

RANK = 8
_LIFT = 0.5  # In log-odds. It learns mostly from the head's errors, and so is too slow to agree with the head.
# The encoder's first six layers stay as they are, which spares half of its backward pass.
_LAYERS = r"encoder\.block\.([6-9]|\d\d)\..*\.(q|k|v|o|wi_0|wi_1|wo)|.*EncDecAttention\.[qkvo]"
_DOUBT = 0.02  # Some labels are wrong, so no verdict should grow without bound.
_LONGEST = 110  # In pieces. Longer questions are few, and cost the most.
SETTINGS = {"learning_rate": 1e-3, "per_device_train_batch_size": 16, "warmup_steps": 0.04, "num_train_epochs": 1}


class VerdictTrainer(Trainer):
    """Trains the very log-odds that `Verifier.log_odds` gives."""

    def compute_loss(self, model: Any, inputs: dict[str, Tensor], *args: Any, **kwargs: Any) -> Tensor:
        truth = inputs.pop("labels")  # (questions,)
        start = torch.full_like(inputs["input_ids"][:, :1], model.config.decoder_start_token_id)
        answers = [spell(self.processing_class, answer)[0] for answer in ANSWERS]
        logits = model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, 0, answers]  # (questions, answers)
        log_odds = logits[:, 0] - logits[:, 1:].logsumexp(-1)
        return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, truth.clamp(_DOUBT, 1 - _DOUBT))


def train(verifier: Verifier, claims: list[Claim], output: Path, **settings: Any) -> None:
    """A run that was stopped goes on from its last checkpoint."""
    set_seed(0)
    spelt = ((spell(verifier.tokenizer, each.question), each.is_true) for each in claims)
    data = [{"input_ids": pieces, "label": float(is_true)} for pieces, is_true in spelt if len(pieces) <= _LONGEST]
    model = get_peft_model(verifier.model, LoraConfig(r=RANK, lora_alpha=RANK, target_modules=_LAYERS))
    set_dropout(model, 0.0)
    saving = {"save_steps": 50, "save_total_limit": 2, "logging_steps": 20, "remove_unused_columns": False}
    arguments = TrainingArguments(
        str(output), train_sampling_strategy="group_by_length", **saving, **SETTINGS | settings
    )
    collator = DataCollatorWithPadding(verifier.tokenizer)
    trainer = VerdictTrainer(model, arguments, collator, data, processing_class=verifier.tokenizer)
    trainer.train(get_last_checkpoint(output))
    weights = model.state_dict()
    matrices = {BACKBONE + key.removeprefix(PEFT_PREFIX): weights[key].half() for key in weights if "lora_" in key}
    save_file(matrices | {LIFT: torch.tensor(_LIFT)}, output / FILE)


def give(file: Path, model: Path) -> None:
    """Make this the adapter of a stored model's verifier."""
    shutil.copyfile(file, model / FILE)
    settings = json.loads((model / CONFIG_NAME).read_bytes())
    settings |= {"format_version": FORMAT_VERSION, "has_verifier_adapter": True}
    (model / CONFIG_NAME).write_text(json.dumps(settings, indent=2, sort_keys=True) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="the folder of the model whose claims are judged")
    parser.add_argument("output", type=Path, help="the folder for the claims and the checkpoints")
    parser.add_argument("--cache", type=Cache, default="runs/repositories", help="where fetched repositories are kept")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    if not (kept := arguments.output / "claims.json").exists():
        kept.write_text(json.dumps(training_claims(arguments.model, arguments.cache)), encoding="utf-8")
    train(Verifier(FLAN_T5_BASE), [Claim(*row) for row in json.loads(kept.read_bytes())], arguments.output)
    give(arguments.output / FILE, arguments.model)


if __name__ == "__main__":
    main()
