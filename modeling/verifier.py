"""The verifier: an instruction-tuned T5, as it was published, which is asked whether a text states a claim."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME, cached_file

from .backbone import embed, fuse_activations
from .lean import LeanStacksCache
from .model_settings import FLAN_T5_BASE
from .quiet import quietly

FOLDER = "verifier"  # Where a whole model keeps its copy.
_REVISIONS = {FLAN_T5_BASE: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"}  # That of `open`, so one download serves both.
_FILES = (CONFIG_NAME, SAFE_WEIGHTS_NAME, "tokenizer.json", "tokenizer_config.json")


@dataclass
class Verifier:
    """Loads its model when it is first asked something.

    Attributes:
        options: Those of `from_pretrained` that say where the files are.
    """

    name: str
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.options = {"revision": _REVISIONS.get(self.name, "main")} | self.options
        self._lean_stacks = LeanStacksCache()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.options)  # A copy loads its own weights.

    @cached_property
    def tokenizer(self) -> Any:
        return AutoTokenizer.from_pretrained(self.name, **self.options)

    @cached_property
    def _model(self) -> Any:
        with quietly("tied weights mapping"):  # Flan-T5's output layer is its own, and is rightly loaded so.
            model = AutoModelForSeq2SeqLM.from_pretrained(self.name, **self.options)
        fuse_activations(model)
        return model

    @torch.no_grad()
    def log_odds(self, input_ids: Tensor, attention_mask: Tensor, answers: Sequence[int], precision: str) -> Tensor:
        """(questions,): the log-odds that an answer begins with the first of these pieces, and not with another."""
        model = self._model if self._model.device == input_ids.device else self._model.to(input_ids.device)
        stacks = self._lean_stacks.get(model, precision)
        memory = stacks.encode(embed(model.encoder, input_ids), attention_mask)
        start = torch.full_like(input_ids[:, :1], model.config.decoder_start_token_id)
        states = stacks.decode(embed(model.decoder, start), memory, attention_mask, None, None, torch.ones_like(start))
        scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1.0
        logits = scale * states[:, 0].float() @ model.lm_head.weight[list(answers)].float().T
        return logits[:, 0] - logits[:, 1:].logsumexp(-1)

    def copy_to(self, folder: Path) -> None:
        """Copy the files as they are, so that the copy gives the same answers."""
        folder.mkdir(parents=True, exist_ok=True)
        for file in _FILES:
            source = Path(str(cached_file(self.name, file, **self.options)))
            if source.resolve() != (folder / file).resolve():
                shutil.copyfile(source, folder / file)
