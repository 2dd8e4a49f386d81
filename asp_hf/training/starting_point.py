"""The weights that training starts from: a plain backbone, a whole ASP model, or an adapter."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from torch import Tensor
from transformers import PreTrainedModel
from transformers.utils import CONFIG_NAME, cached_file

from ..checkpoints.lora import add_lora
from ..checkpoints.model import ASPForStructuredPrediction
from ..modeling.adapters import rank_of, read_adapter
from ..modeling.backbone import shorten_decoder
from ..modeling.configuration_asp import ASPConfig
from .ranks import change_rank
from .relabel import inherit
from .settings import Start

_RANK, _SCALE = 16, 2.0


@dataclass
class StartingPoint:
    """A backbone, where it came from, and what an `earlier` ASP model put on top of it."""

    backbone: PreTrainedModel
    base_model: str
    revision: str | None
    start: Start
    earlier: ASPConfig | None = None
    weights: dict[str, Tensor] = field(default_factory=dict)
    rank: int = _RANK
    scale: float = _SCALE

    @classmethod
    def load(cls, name: str, earlier: ASPConfig | None, start: Start) -> Self:
        if earlier is None:
            return cls(*_load_base(name, None, None, start.dtype), start)
        if start.lora and earlier.base_model and earlier.lora_scale:
            layers, adapter = earlier.backbone_config.num_decoder_layers, read_adapter(name)
            base = _load_base(earlier.base_model, earlier.base_revision, layers, start.dtype)
            return cls(*base, start, earlier, adapter, rank_of(adapter), earlier.lora_scale)
        whole = ASPForStructuredPrediction.from_pretrained(name, dtype=start.dtype)
        return cls(whole.backbone, name, _commit_of(name), start, earlier, whole.heads.state_dict(prefix="heads."))

    def build(self, settings: dict[str, Any]) -> ASPForStructuredPrediction:
        rank, is_local = self.start.lora_rank or self.rank, Path(self.base_model).is_dir()
        if (layers := self.start.decoder_layers) is not None:
            if self.earlier:  # The layers that it dropped are gone, and its heads were trained without them.
                layers = min(layers, self.earlier.backbone_config.num_decoder_layers)
            shorten_decoder(self.backbone, layers)
        model = ASPForStructuredPrediction.from_backbone(self.backbone, **settings)
        config = model.config
        if self.start.lora:
            add_lora(self.backbone, rank, self.scale)
            config.base_model = str(Path(self.base_model).resolve()) if is_local else self.base_model
            config.base_revision, config.lora_scale = self.revision, self.scale
        if self.earlier:
            inherit(model, change_rank(self.weights, rank), self.earlier)
            model.knows_names = self.earlier.named_labels and config.named_labels
            config.provenance = {key: self.earlier.provenance.get(key) for key in ("backbone", "terms")}
        elif not is_local:
            config.provenance = {"backbone": self.base_model}
        return model


def _load_base(
    name: str, revision: str | None, layers: int | None, dtype: str
) -> tuple[PreTrainedModel, str, str | None]:
    backbone = ASPForStructuredPrediction.load_backbone(name, layers, dtype, revision=revision or "main")
    return backbone, name, revision or _commit_of(name)


def _commit_of(name: str) -> str | None:
    """The Hub's cache keeps the files of a commit in a folder of its name."""
    return None if Path(name).is_dir() else Path(str(cached_file(name, CONFIG_NAME))).parent.name
