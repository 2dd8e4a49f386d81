"""T5's passes for prediction, with the same arithmetic as the stock ones in far fewer operations.

Projections of one input are one product, a stack's position bias and mask are one tensor, and on a CPU no product
is spent on padding. They are optional: on a torch that lacks what they call, `LeanStacksCache` gives the stock passes.
One more dimension:
    tokens  The positions of all windows that are not padding, in a row.
"""

import threading
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import DynamicCache, EncoderDecoderCache, PreTrainedConfig, PreTrainedModel

from .backbone import Stacks, StockStacks, Sublayer, bias_by_distance, final_norm, plain_t5_weights, sublayers
from .history import FORBIDDEN
from .products import InEightBits, Multiplier, choose_multiplier, in_parts

# A sublayer's output is computed as two halves of its width, so that two threads can each take one.
_HALVES = 2
_LACKS = (AttributeError, TypeError, RuntimeError)  # What torch raises for a function or an operator that has changed.


class Packing:
    """Moves states between (windows, positions, ...) and (tokens, ...)."""

    def __init__(self, mask: Tensor) -> None:
        self.shape = mask.shape
        self.skips = mask.is_cpu and not _is_full(mask)
        if self.skips:
            self.kept, self.nearest = mask.flatten().nonzero()[:, 0], (mask.flatten().cumsum(0) - 1).clamp(min=0)

    def pack(self, states: Tensor) -> Tensor:
        states = states.reshape(self.shape.numel(), -1)
        return states.index_select(0, self.kept) if self.skips else states

    def unpack(self, tokens: Tensor, dimension: int = 0) -> Tensor:
        """Padding gets a copy of the token before it."""
        padded = tokens
        if self.skips and tokens.is_contiguous():
            padded = tokens.index_select(dimension, self.nearest)
        elif self.skips:  # Each token's parts lie together, and are copied much faster so.
            padded = tokens.transpose(0, dimension).index_select(0, self.nearest).transpose(0, dimension)
        return padded.view(*tokens.shape[:dimension], *self.shape, -1)


class Norm:
    def __init__(self, weight: Tensor, epsilon: float) -> None:
        self.weight, self.epsilon = weight, epsilon
        self.is_fused = not weight.is_cpu or weight.dtype != torch.float32
        self.scaled, self.least = weight * len(weight) ** 0.5, weight.new_tensor((len(weight) * epsilon) ** 0.5)

    def __call__(self, tokens: Tensor) -> Tensor:
        if self.is_fused:
            return torch.nn.functional.rms_norm(tokens, self.weight.shape, self.weight, self.epsilon)
        # torch's `rms_norm` is slow on a CPU, where it stores every square. This is the same value from the vector's
        # length: x / sqrt(mean(x²) + epsilon) = x * sqrt(width) / hypot(|x|, sqrt(width * epsilon)).
        return (tokens / torch.linalg.vector_norm(tokens, dim=1, keepdim=True).hypot_(self.least)).mul_(self.scaled)


class Attention:
    def __init__(self, sublayer: Sublayer, multiplier: Multiplier, heads: int, is_cross: bool = False) -> None:
        self.heads, self.output = heads, multiplier([sublayer.output], _HALVES)
        self.of_stream = multiplier(sublayer.inputs[:1], heads) if is_cross else multiplier(sublayer.inputs, 3 * heads)
        if is_cross:
            self.of_memory = multiplier(sublayer.inputs[1:], 2 * heads)

    def by_head(self, projected: Tensor, packing: Packing) -> Sequence[Tensor]:
        """(n * heads, tokens, head width) -> n of (windows, heads, positions, head width)."""
        states, count = packing.unpack(projected, 1).transpose(0, 1), len(projected) // self.heads
        return states.split_with_sizes([self.heads] * count, dim=1) if count > 1 else [states]

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, packing: Packing) -> Tensor:
        attended = scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
        return self.output(packing.pack(attended.transpose(1, 2)))


class FeedForward:
    def __init__(self, sublayer: Sublayer, multiplier: Multiplier) -> None:
        self.activate: Any = sublayer.activation
        if multiplier is InEightBits and getattr(sublayer.activation, "approximate", None) == "tanh":
            self.activate = _gelu_by_sigmoid
        self.inputs = multiplier(sublayer.inputs, len(sublayer.inputs))
        self.output = multiplier([sublayer.output], _HALVES)

    def __call__(self, tokens: Tensor) -> Tensor:
        activated, *linear = self.inputs(tokens).unbind()
        hidden = self.activate(activated)
        return self.output(hidden.mul_(*linear) if linear else hidden)


class Layer:
    def __init__(self, parts: Sequence[Sublayer], multiplier: Multiplier, config: PreTrainedConfig) -> None:
        heads, self.norms = config.num_heads, [Norm(part.norm, config.layer_norm_epsilon) for part in parts]
        self.own, self.feed_forward = Attention(parts[0], multiplier, heads), FeedForward(parts[-1], multiplier)
        self.cross = Attention(parts[1], multiplier, heads, is_cross=True) if len(parts) == 3 else None


class LeanStack:
    """An encoder, or a decoder if it is given the `memory` that `remember` cached."""

    def __init__(self, stack: PreTrainedModel, multiplier: Multiplier) -> None:
        self.stack, self.config = stack, stack.config
        self.final_norm = Norm(final_norm(stack), self.config.layer_norm_epsilon)
        self.layers = [Layer(parts, multiplier, self.config) for parts in sublayers(stack)]
        self.distances = torch.zeros(0, 0)  # (heads, 2 * reach + 1): grows with the longest window

    def __call__(
        self,
        embeddings: Tensor,
        wanted: Tensor,
        mask: Tensor | None,
        cache: EncoderDecoderCache | None = None,
        memory_bias: Tensor | None = None,
    ) -> Tensor:
        packing, bias = Packing(wanted), None
        stream = packing.pack(embeddings).clone()  # (tokens, width)
        halves = in_parts(stream, _HALVES)
        for number, layer in enumerate(self.layers):
            queries, keys, values = layer.own.by_head(layer.own.of_stream(layer.norms[0](stream)), packing)
            if cache is not None:
                keys, values = cache.self_attention_cache.update(keys, values, number)
            bias = self._bias(queries, keys.shape[2], mask) if bias is None else bias
            halves += layer.own.attend(queries, keys, values, bias, packing)
            if layer.cross and cache is not None:
                (queries,) = layer.cross.by_head(layer.cross.of_stream(layer.norms[1](stream)), packing)
                memory = cache.cross_attention_cache.layers[number]
                halves += layer.cross.attend(queries, memory.keys, memory.values, memory_bias, packing)
            halves += layer.feed_forward(layer.norms[-1](stream))
        return packing.unpack(self.final_norm(stream))

    def remember(self, memory: Tensor, packing: Packing, cache: EncoderDecoderCache) -> None:
        """Cache the keys and values of the encoder's states."""
        tokens = packing.pack(memory)
        for number, cross in enumerate(layer.cross for layer in self.layers if layer.cross):
            cache.cross_attention_cache.update(*cross.by_head(cross.of_memory(tokens), packing), number)

    def _bias(self, queries: Tensor, keys: int, mask: Tensor | None) -> Tensor:
        """(windows or 1, heads, queries, keys): the queries stand at the last of the keys' positions."""
        distances = self.distances
        if distances.shape[1] <= 2 * keys:
            distances = bias_by_distance(self.stack, 2 * keys).to(queries.dtype).contiguous()
            if self.config.is_decoder:
                distances[:, 2 * keys + 1 :] = FORBIDDEN
            self.distances = distances
        middle = distances.shape[1] // 2
        bias = distances[None, :, middle + 1 - keys : middle + queries.shape[2]].unfold(2, keys, 1).flip(2)
        return _aligned(bias if mask is None else bias.where(mask[:, None, None], FORBIDDEN))


class LeanStacks:
    def __init__(self, backbone: PreTrainedModel, multiplier: Multiplier) -> None:
        self.encoder, self.decoder = LeanStack(backbone.encoder, multiplier), LeanStack(backbone.decoder, multiplier)

    def encode(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(embeddings, mask, None if _is_full(mask) else mask.bool())

    def decode(
        self,
        embeddings: Tensor,
        memory: Tensor,
        memory_mask: Tensor,
        cache: EncoderDecoderCache | None,
        mask: Tensor | None,
        wanted: Tensor,
    ) -> Tensor:
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache()) if cache is None else cache
        if not cache.cross_attention_cache.layers:
            self.decoder.remember(memory, Packing(memory_mask), cache)
        memory_bias = None
        if not _is_full(memory_mask):
            dtype = cache.cross_attention_cache.layers[0].keys.dtype
            memory_bias = _aligned((1 - memory_mask[:, None, None].to(dtype)) * FORBIDDEN)
        return self.decoder(embeddings, wanted, mask, cache, memory_bias)


class LeanStacksCache:
    """Keeps a backbone's lean stacks, one for each precision, for as long as its weights stay as they are."""

    def __init__(self) -> None:
        self.built: dict[str, tuple[list[tuple[int, int]], Stacks]] = {}
        self.lock = threading.Lock()  # Threads that built them at once would each hold a copy of the weights.

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # A copy of a model makes its own.

    def get(self, backbone: PreTrainedModel, precision: str) -> Stacks:
        try:
            weights = plain_t5_weights(backbone)
            # T5 needs the stock passes' clamps to get by in float16.
            if weights and weights[0].dtype != torch.float16 and not torch.is_autocast_enabled(weights[0].device.type):
                return self._current(backbone, precision, weights)
        except _LACKS:
            pass
        if precision == "fast":
            warnings.warn("precision='fast' changes nothing here: it needs a merged T5 or mT5.", stacklevel=1)
        return StockStacks(backbone)

    def _current(self, backbone: PreTrainedModel, precision: str, weights: Sequence[Tensor]) -> Stacks:
        with self.lock:
            stamp, stacks = self.built.get(precision, (None, None))
            if stacks is None or stamp != _stamp(weights):
                with torch.inference_mode(False), torch.no_grad():  # Joined weights must stay trainable.
                    stacks = _working_stacks(backbone, precision, weights[0])
                self.built[precision] = _stamp(weights), stacks
            return stacks


def _working_stacks(backbone: PreTrainedModel, precision: str, weight: Tensor) -> Stacks:
    """The lean stacks, if a trial on two tiny windows runs. A saved model must outlive today's torch."""
    try:
        stacks = LeanStacks(backbone, choose_multiplier(precision, weight))
        embeddings = weight.new_ones(2, 2, backbone.config.d_model)
        mask = torch.tensor([[True, True], [True, False]], device=weight.device)
        stacks.decode(embeddings, stacks.encode(embeddings, mask), mask, None, None, mask)
    except _LACKS as error:
        warnings.warn(f"This torch cannot run the faster passes, so the stock ones are used: {error}", stacklevel=1)
        return StockStacks(backbone)
    return stacks


def _stamp(weights: Sequence[Tensor]) -> list[tuple[int, int]]:
    """This changes when a weight is moved, replaced or updated."""
    return [(weight.data_ptr(), 0 if weight.is_inference() else weight._version) for weight in weights]


def _gelu_by_sigmoid(inputs: Tensor) -> Tensor:
    """GELU's tanh form, in more operations that take a CPU less time. That shows once the products are fast."""
    slope = (8 / torch.pi) ** 0.5
    return inputs.square().mul_(0.044715 * slope).add_(slope).mul_(inputs).sigmoid_().mul_(inputs)


def _is_full(mask: Tensor) -> bool:
    """Whether there is known to be no padding. Looking would make an accelerator wait, and there it costs little."""
    return mask.is_cpu and all(map(all, mask.tolist()))


def _aligned(bias: Tensor) -> Tensor:
    """A GPU's attention wants rows of a multiple of eight, and would otherwise copy the bias in every layer."""
    return bias.contiguous() if bias.is_cpu else pad(bias, (0, -bias.shape[-1] % 8))[..., : bias.shape[-1]]
