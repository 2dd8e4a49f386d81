"""The backbone and the heads, and the two passes that training and decoding are made of."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, EncoderDecoderCache, PreTrainedModel
from transformers import initialization as init
from transformers.activations import NewGELUActivation

from .configuration_asp import ASPConfig
from .heads import ASPHeads, StateNorm
from .history import CLOSE, COPY, OPEN, History, Source


def fuse_activations(backbone: nn.Module) -> None:
    """T5 v1.1 spells its GELU out as eight operations; torch has the same function as one."""
    for module in list(backbone.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = nn.GELU(approximate="tanh")


class ASPNetwork(PreTrainedModel):
    config: ASPConfig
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
        self.post_init()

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
    ) -> Source:
        # Weights that are offloaded have no device, and fetch their inputs themselves.
        device = input_ids.device if self.device.type == "meta" else self.device
        embeddings = self.backbone.encoder.embed_tokens(input_ids.to(device))
        attention_mask = attention_mask.to(device)
        if annotations is not None:
            labels = self.heads.annotations(annotations.to(device, self.heads.annotations.weight.dtype))
            embeddings = embeddings + labels.to(embeddings)
        states = self.backbone.encoder(inputs_embeds=embeddings, attention_mask=attention_mask).last_hidden_state
        pointers = self.heads.encoder_norm(states)
        inputs = (tensor.to(pointers.device) for tensor in (input_ids, attention_mask, gaps, copy_range))
        source = Source(*inputs, states=states, pointers=pointers, type_count=self.config.type_count)  # type: ignore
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
        history: History,
        steps: Tensor,
        cache: EncoderDecoderCache | None = None,
        attention_mask: Tensor | None = None,
    ) -> Tensor:
        """(windows, chunk, width): the states at `steps`, which follow the cached ones."""
        previous = history.previous.gather(1, steps)
        copied = source.input_ids.gather(1, (history.position.gather(1, steps) - 1).clamp(min=0))
        start_id = self.config.backbone_config.pad_token_id
        pieces = self.backbone.decoder.embed_tokens(copied.where(previous == COPY, start_id))
        markers = self.heads.markers((previous == CLOSE).long()).to(pieces)
        is_bracket = ((previous == OPEN) | (previous == CLOSE)).to(pieces.device)
        output = self.backbone.decoder(
            inputs_embeds=markers.where(is_bracket[..., None], pieces),
            attention_mask=attention_mask,
            encoder_hidden_states=source.states,
            encoder_attention_mask=source.attention_mask,
            cache=cache,
            use_cache=cache is not None,
        )
        return self.heads.decoder_norm(output.last_hidden_state)

    def follow(self, source: Source, actions: Tensor) -> tuple[History, Tensor, Tensor]:
        """One teacher-forced pass: the history of the actions, all its steps, and the states at them."""
        history = History.of(actions, source)
        steps = torch.arange(actions.shape[1], device=actions.device).expand_as(actions)
        return history, steps, self.decode(source, history, steps)
