"""The backbone and the heads, and the two passes that training and decoding are made of."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoModel, EncoderDecoderCache, PreTrainedModel
from transformers import initialization as init

from .backbone import Stacks, StockStacks, embed
from .configuration_asp import ASPConfig
from .heads import ASPHeads, StateNorm
from .history import COPY, IGNORED, History, Steps
from .lean import LeanStacksCache
from .model_settings import FLAN_T5_BASE
from .source import Source
from .verifier import Verifier


def without_cudnn_attention(device: torch.device) -> AbstractContextManager[Any]:
    """cuDNN plans anew for every shape, and ours keep changing. The user's choice is restored after the block."""
    if device.type != "cuda" or not torch.backends.cuda.cudnn_sdp_enabled():
        return nullcontext()
    return sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.MATH])


class ASPNetwork(PreTrainedModel):
    config: ASPConfig
    precision: str = "exact"  # What `generate` uses unless it is told otherwise.
    config_class = ASPConfig
    base_model_prefix = "backbone"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _no_split_modules = ["ASPHeads"]
    _keep_in_fp32_modules_strict = ["heads"]

    def __init__(self, config: ASPConfig) -> None:
        super().__init__(config)
        self.backbone = AutoModel.from_config(config.backbone_config)
        self.heads = ASPHeads(config)
        self.lean_stacks = LeanStacksCache()
        self.verifier = Verifier(config.verifier or FLAN_T5_BASE)
        self.post_init()

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """torch's way of moving or casting a module. The lean stacks would hold on to the old weights."""
        self.lean_stacks = LeanStacksCache()
        return super()._apply(fn, recurse)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, StateNorm):
            init.ones_(module.weight)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.02)
        elif isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            if module.bias is not None:
                init.zeros_(module.bias)

    def encode(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        gaps: Tensor,
        copy_range: Tensor,
        annotations: Tensor | None = None,
        entity_names: Tensor | None = None,
        relation_names: Tensor | None = None,
        stacks: Stacks | None = None,
    ) -> Source:
        if stacks is None and torch.is_grad_enabled():
            self.lean_stacks = LeanStacksCache()  # An update may follow, and a fused optimiser leaves no sign of one.
        stacks, device = stacks or StockStacks(self.backbone), self.device
        # Weights that are offloaded have no device, and fetch their inputs themselves.
        device = input_ids.device if device.type == "meta" else device
        embeddings = embed(self.backbone.encoder, input_ids.to(device))
        attention_mask = attention_mask.to(device)
        if annotations is not None:
            labels = self.heads.annotations(annotations.to(device, self.heads.annotations.weight.dtype))
            embeddings = embeddings + labels.to(embeddings)
        states = stacks.encode(embeddings, attention_mask)
        pointers = self.heads.encoder_norm(states)
        inputs = (tensor.to(pointers.device) for tensor in (input_ids, attention_mask, gaps, copy_range))
        sides = torch.cat([torch.cat([pointers[:, :1], pointers[:, :-1]], dim=1), pointers], dim=2)
        source = Source(*inputs, states, pointers, sides, stacks, self.config.type_count)  # type: ignore
        if self.config.named_labels:
            self._read_names(source, entity_names, relation_names)
        return source

    def _read_names(self, source: Source, entity_names: Tensor | None, relation_names: Tensor | None) -> None:
        if entity_names is None or relation_names is None:
            raise ValueError("This model reads its labels by name, so it needs a processor with `named_labels`.")
        source.types = self.heads.entity_names(source.pointers, entity_names.to(source.gaps.device))
        source.type_count = source.types.shape[1]
        if self.config.has_links:
            source.relations = self.heads.relation_names(source.pointers, relation_names.to(source.gaps.device))

    def decode(
        self,
        source: Source,
        now: Steps,
        cache: EncoderDecoderCache | None = None,
        attention_mask: Tensor | None = None,
    ) -> Tensor:
        """(windows, chunk, width): the states at these steps, which follow the cached ones."""
        copied = source.input_ids.gather(1, (now.position - 1).clamp_(min=0))
        pieces = embed(self.backbone.decoder, copied.masked_fill_(now.previous != COPY, self.config.pad_token_id))
        markers = self.heads.markers((now.previous - 1).clamp(min=0)).to(pieces)
        embeddings = markers.where((now.previous > COPY).unsqueeze(2).to(pieces.device), pieces)
        memory = source.states, source.attention_mask
        states = source.stacks.decode(embeddings, *memory, cache, attention_mask, now.action != IGNORED)
        return self.heads.decoder_norm(states)

    def follow(self, source: Source, actions: Tensor) -> tuple[History, Steps, Tensor]:
        """One teacher-forced pass: the history of the actions, all its steps, and the states at them."""
        history = History(actions, source)
        now = history.at(torch.arange(actions.shape[1], device=actions.device).expand_as(actions))
        return history, now, self.decode(source, now)
