"""The verifier: an instruction-tuned T5, which is asked whether a text states a claim."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME, cached_file

from .adapters import BACKBONE, merge, needed_file, read_tensors
from .backbone import embed, fuse_activations
from .configuration_asp import ASPConfig
from .lean import LeanStacksCache
from .model_settings import FLAN_T5_BASE
from .quiet import quietly

FILE = "verifier.safetensors"  # Where a model keeps what its verifier was taught.
FOLDER = "verifier"  # Where a whole model keeps its copy of the published one.
LIFT = "lift"  # Beside LoRA's matrices, a number that is added to all log-odds.
_REVISIONS = {FLAN_T5_BASE: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"}  # That of `open`, so one download serves both.
_FILES = (CONFIG_NAME, SAFE_WEIGHTS_NAME, "tokenizer.json", "tokenizer_config.json")


def read_verifier_adapter(name: str, stored: ASPConfig, **options: Any) -> dict[str, Tensor]:
    return dict(read_tensors(needed_file(name, options, FILE))) if stored.has_verifier_adapter else {}


def save_verifier_adapter(adapter: dict[str, Tensor], folder: Path) -> None:
    if adapter:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(adapter, folder / FILE, metadata={"format": "pt"})


@dataclass
class Verifier:
    """Loads its model when it is first asked something.

    Attributes:
        options: Those of `from_pretrained` that say where the files are.
        adapter: LoRA's matrices, which are merged into the published weights, and a `LIFT`. It may be empty.
    """

    name: str
    options: dict[str, Any] = field(default_factory=dict)
    adapter: dict[str, Tensor] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.options = {"revision": _REVISIONS.get(self.name, "main")} | self.options
        self._lean_stacks = LeanStacksCache()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.options, self.adapter)  # A copy loads its own weights.

    @cached_property
    def tokenizer(self) -> Any:
        return AutoTokenizer.from_pretrained(self.name, **self.options)

    @cached_property
    def model(self) -> Any:
        with quietly("tied weights mapping"):  # Flan-T5's output layer is its own, and is rightly loaded so.
            model = AutoModelForSeq2SeqLM.from_pretrained(self.name, **self.options)
        weights = model.state_dict()
        merged = merge(dict(self.adapter), weights.items(), 1.0, weights)
        if foreign := merged.keys() - {LIFT, *(BACKBONE + key for key in weights)}:
            raise ValueError(f"The model's {FILE} is not for {self.name}: {min(foreign)} does not fit.")
        fuse_activations(model)
        return model

    @torch.no_grad()
    def log_odds(self, input_ids: Tensor, attention_mask: Tensor, answers: Sequence[int], precision: str) -> Tensor:
        """(questions,): the log-odds that an answer begins with the first of these pieces, and not with another."""
        model = self.model if self.model.device == input_ids.device else self.model.to(input_ids.device)
        stacks = self._lean_stacks.get(model, precision)
        memory = stacks.encode(embed(model.encoder, input_ids), attention_mask)
        start = torch.full_like(input_ids[:, :1], model.config.decoder_start_token_id)
        states = stacks.decode(embed(model.decoder, start), memory, attention_mask, None, None, torch.ones_like(start))
        scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1.0
        logits = scale * states[:, 0].float() @ model.lm_head.weight[list(answers)].float().T
        return logits[:, 0] - logits[:, 1:].logsumexp(-1) + float(self.adapter.get(LIFT, 0))

    def copy_to(self, folder: Path) -> None:
        """Copy the published files as they are, so that the copy gives the same answers."""
        folder.mkdir(parents=True, exist_ok=True)
        for file in _FILES:
            source = Path(str(cached_file(self.name, file, **self.options)))
            if source.resolve() != (folder / file).resolve():
                shutil.copyfile(source, folder / file)
