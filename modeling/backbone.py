"""All that ASP knows of a backbone's insides. A new kind of backbone is fitted here."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from transformers import AutoModel, EncoderDecoderCache, PreTrainedConfig, PreTrainedModel
from transformers.activations import NewGELUActivation

_PLAIN_TYPES = ("t5", "mt5")
_STOCK_MODULES = ("torch.nn.modules.", "transformers.models.", "transformers.activations")


class Stacks(Protocol):
    """The encoder and the decoder. `history.py` names the dimensions."""

    def encode(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        """(windows, pieces, width), (windows, pieces) -> (windows, pieces, width)."""

    def decode(
        self,
        embeddings: Tensor,
        memory: Tensor,
        memory_mask: Tensor,
        cache: EncoderDecoderCache | None,
        mask: Tensor | None,
        wanted: Tensor,
    ) -> Tensor:
        """(windows, chunk, width) -> the same, given the encoder's states and mask.

        Args:
            mask: (windows, cached steps + chunk): false where padding precedes the cached steps.
            wanted: (windows, chunk): false after a window's last step, where any finite state will do.
        """


class StockStacks:
    """The backbone's own forward passes, which serve training and every backbone."""

    def __init__(self, backbone: PreTrainedModel) -> None:
        self.backbone = backbone

    def encode(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.backbone.encoder(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state

    def decode(
        self,
        embeddings: Tensor,
        memory: Tensor,
        memory_mask: Tensor,
        cache: EncoderDecoderCache | None,
        mask: Tensor | None,
        wanted: Tensor,
    ) -> Tensor:
        encoded = {"encoder_hidden_states": memory, "encoder_attention_mask": memory_mask}
        caching = {"cache": cache, "use_cache": cache is not None}
        return self.backbone.decoder(inputs_embeds=embeddings, attention_mask=mask, **encoded, **caching)[0]


class Sublayer(NamedTuple):
    """Attention or a feed-forward network: a norm, matrices that read it, and one that adds to the residual stream."""

    norm: Tensor
    inputs: list[Tensor]  # Queries, keys and values; or the activated matrix and, if gated, the linear one.
    output: Tensor
    activation: nn.Module | None = None


def is_t5_family(settings: Mapping[str, Any]) -> bool:
    return bool(settings.get("is_encoder_decoder")) and "d_kv" in settings


def plain_t5_weights(backbone: PreTrainedModel) -> list[Tensor]:
    """The weights of a T5 or mT5 whose passes are just what `sublayers` describes; otherwise none.

    Dropout, an unmerged adapter, a quantiser, offloading and a user's hooks all need the stock passes.
    """
    if backbone.config.model_type not in _PLAIN_TYPES or backbone.config.d_model % 2:  # Lean passes halve the width.
        return []
    weights, modules = [], [backbone]
    for module in modules:  # This runs at every call, and `parameters()` takes five times as long.
        is_watched = module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module)
        if is_watched or module.training or not type(module).__module__.startswith(_STOCK_MODULES):
            return []
        weights += [weight for weight in module._parameters.values() if weight is not None]
        modules += module._modules.values()
    return weights


def empty_weights(config: PreTrainedConfig, dtype: torch.dtype) -> dict[str, Tensor]:
    """Room for a backbone's weights, in which the matrices that read one input lie together, ready to be joined."""
    with torch.device("meta"):
        backbone = AutoModel.from_config(config)
    stacks = (backbone.encoder, backbone.decoder) if config.model_type in _PLAIN_TYPES else ()
    groups = (part.inputs for stack in stacks for layer in sublayers(stack) for part in layer)
    together = {
        weight: room
        for group in groups
        for weight, room in zip(group, torch.empty(len(group), *group[0].shape, dtype=dtype), strict=True)
    }
    return {
        name: together[weight] if weight in together else torch.empty(weight.shape, dtype=dtype)
        for name, weight in backbone.named_parameters()
    }


def embed(stack: nn.Module, ids: Tensor) -> Tensor:
    return stack.get_submodule("embed_tokens")(ids)


def sublayers(stack: Any) -> Iterator[list[Sublayer]]:
    """For each layer: self-attention, in the decoder cross-attention, and the feed-forward network."""
    for *attending, last in (block.layer for block in stack.block):
        parts = []
        for layer, name in zip(attending, ("SelfAttention", "EncDecAttention"), strict=False):
            own = getattr(layer, name)
            parts.append(Sublayer(layer.layer_norm.weight, [own.q.weight, own.k.weight, own.v.weight], own.o.weight))
        dense = last.DenseReluDense
        inputs = [dense.wi.weight] if hasattr(dense, "wi") else [dense.wi_0.weight, dense.wi_1.weight]
        yield [*parts, Sublayer(last.layer_norm.weight, inputs, dense.wo.weight, dense.act)]


def final_norm(stack: Any) -> Tensor:
    return stack.final_layer_norm.weight


def bias_by_distance(stack: Any, reach: int) -> Tensor:
    """(heads, 2 * reach + 1): the position bias of a key from `reach` before a query to `reach` after it."""
    return stack.block[0].layer[0].SelfAttention.compute_bias(1, 2 * reach + 1, past_seen_tokens=reach)[0, :, 0]


def fuse_activations(backbone: nn.Module) -> None:
    """T5 v1.1 spells its GELU out as eight operations; torch has the same function as one."""
    for module in list(backbone.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = nn.GELU(approximate="tanh").train(module.training)


def shorten_decoder(backbone: PreTrainedModel, layers: int) -> None:
    """Keep only the decoder's first layers."""
    if not 1 <= layers <= len(backbone.decoder.block):
        raise ValueError(f"The decoder has {len(backbone.decoder.block)} layers, so {layers} cannot be kept.")
    del backbone.decoder.block[layers:]
    backbone.config.num_decoder_layers = backbone.decoder.config.num_layers = layers


def set_dropout(backbone: nn.Module, dropout: float | None = None) -> None:
    """Set the rate, or keep the backbone's own. Attention weights get none: it rules out the fused kernel."""
    for module in backbone.modules():
        if isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0  # type: ignore[assignment]
        if isinstance(module, nn.Dropout) and dropout is not None:
            module.p = dropout
