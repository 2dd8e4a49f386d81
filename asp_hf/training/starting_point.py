"""The weights that training starts from: a plain backbone, a whole ASP model, or an adapter."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from torch import Tensor
from transformers import PreTrainedModel

from ..modeling.adapters import rank_of, read_delta, shorten_decoder
from ..modeling.configuration_asp import ASPConfig
from ..modeling.modeling_asp import ASPForStructuredPrediction
from .lora import RANK, SCALE, add_lora, change_rank
from .relabel import inherit


@dataclass
class StartingPoint:
    """A backbone, where it came from, and what an `earlier` ASP model put on top of it."""

    backbone: PreTrainedModel
    base_model: str
    lora: bool
    earlier: ASPConfig | None = None
    weights: dict[str, Tensor] = field(default_factory=dict)
    rank: int = RANK
    scale: float = SCALE

    @classmethod
    def load(cls, name: str, earlier: ASPConfig | None, lora: bool, dtype: Any) -> Self:
        if earlier is None:
            return cls(ASPForStructuredPrediction._load_backbone(name, dtype), name, lora)
        if lora and earlier.base_model and earlier.lora_scale:
            backbone, delta = ASPForStructuredPrediction._load_backbone(earlier.base_model, dtype), read_delta(name)
            shorten_decoder(backbone, earlier.backbone_config.num_decoder_layers)
            return cls(backbone, earlier.base_model, lora, earlier, delta, rank_of(delta), earlier.lora_scale)
        whole = ASPForStructuredPrediction.from_pretrained(name, dtype=dtype)
        return cls(whole.backbone, name, lora, earlier, whole.heads.state_dict(prefix="heads."))

    def build(
        self, settings: dict[str, Any], rank: int | None, decoder_layers: int | None
    ) -> ASPForStructuredPrediction:
        if decoder_layers is not None:
            if self.earlier:  # The layers that it dropped are gone, and its heads were trained without them.
                decoder_layers = min(decoder_layers, self.earlier.backbone_config.num_decoder_layers)
            shorten_decoder(self.backbone, decoder_layers)
        model = ASPForStructuredPrediction.from_backbone(self.backbone, **settings)
        if self.lora:
            add_lora(model, self.base_model, rank or self.rank, self.scale)
        if self.earlier:
            inherit(model, change_rank(self.weights, rank or self.rank), self.earlier)
            model.knows_names = self.earlier.named_labels and model.config.named_labels
            model.config.provenance["backbone"] = self.earlier.provenance.get("backbone")
        elif not Path(self.base_model).exists():
            model.config.provenance["backbone"] = self.base_model
        return model
