"""Matrix products for prediction: exact ones, and the faster ones of lower precision that a device offers."""

import warnings
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import linear

PRECISIONS = ("exact", "fast")
_PLAIN_OUTPUT = (None, 1.0, 0, torch.float32, "none", [], "")  # No bias, no rounding and no activation.
# The rows of some matrices, cut into equal parts, times the tokens: (tokens, inputs) -> (parts, tokens, rows of a part).
Product = Callable[[Tensor], Tensor]
Multiplier = Callable[[Sequence[Tensor], int], Product]


def check_precision(precision: str | None) -> str:
    if precision not in (None, *PRECISIONS):
        raise ValueError(f"`precision` must be one of {PRECISIONS}, not {precision!r}.")
    return precision or "exact"


def choose_multiplier(precision: str, weight: Tensor) -> Multiplier:
    """How to multiply by the weights of a backbone that has this one."""
    if precision == "exact" or weight.dtype != torch.float32:
        return exact
    if weight.is_cuda and torch.cuda.is_bf16_supported(including_emulation=False):
        return in_bfloat16
    features = torch.cpu.get_capabilities() if weight.is_cpu else {}
    if any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return in_bfloat16
    if features.get("avx2") and torch.backends.mkldnn.is_available():
        return InEightBits
    warnings.warn("This device has no faster products, so precision='fast' changes nothing.", stacklevel=1)
    return exact


def exact(matrices: Sequence[Tensor], parts: int) -> Product:
    if len(matrices) > 1 and not _may_join(matrices):
        products = [exact([matrix], parts // len(matrices)) for matrix in matrices]
        return lambda tokens: torch.cat([product(tokens) for product in products])
    matrix = _joined(matrices)
    if matrix.is_cpu and matrix.dtype == torch.float32 and parts % torch.get_num_threads() == 0:
        # Threads that each take whole parts never wait for one another, which a product of few tokens mostly does.
        by_part = matrix.view(parts, -1, matrix.shape[1]).mT
        return lambda tokens: torch.bmm(tokens.expand(parts, -1, -1), by_part)
    return lambda tokens: in_parts(linear(tokens, matrix), parts)


def in_bfloat16(matrices: Sequence[Tensor], parts: int) -> Product:
    matrix = torch.cat([matrix.bfloat16() for matrix in matrices])
    return lambda tokens: in_parts(linear(tokens.bfloat16(), matrix), parts)


class InEightBits:
    """Integer products by oneDNN, with a scale for each token and for each row of the matrix."""

    def __init__(self, matrices: Sequence[Tensor], parts: int) -> None:
        # Without VNNI, pairs of products are added in 16 bits, which 8-bit weights would overflow.
        features, matrix = torch.cpu.get_capabilities(), torch.cat(list(matrices))
        largest = 127 if features.get("avx512_vnni") or features.get("avx_vnni") else 63
        scales = matrix.abs().amax(1).clamp(min=torch.finfo(matrix.dtype).tiny) / largest
        packed = torch.ops.onednn.qlinear_prepack((matrix / scales[:, None]).round().to(torch.int8), None)
        self.parts, self.weights = parts, (packed, scales, torch.zeros_like(scales, dtype=torch.long))

    def __call__(self, tokens: Tensor) -> Tensor:
        steps = tokens.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(127)
        integers = (tokens / steps).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(integers, 1.0, 128, *self.weights, *_PLAIN_OUTPUT)
        return in_parts(product.mul_(steps), self.parts)


def in_parts(tokens: Tensor, parts: int) -> Tensor:
    """A view: (tokens, parts * width) -> (parts, tokens, width)."""
    return tokens.view(len(tokens), parts, -1).transpose(0, 1)


def _may_join(matrices: Sequence[Tensor]) -> bool:
    """Not if they lie in a mapped file, which would stay in memory, or in a buffer that an optimiser shards."""
    total = sum(matrix.nbytes for matrix in matrices)
    storages = (matrix.untyped_storage() for matrix in matrices)
    return not matrices[0].is_inference() and all(own.resizable() and own.nbytes() <= total for own in storages)


def _joined(matrices: Sequence[Tensor]) -> Tensor:
    """One matrix with the rows of all. They become views of it, so that no weight is held twice."""
    if len(matrices) == 1:
        return matrices[0].detach()
    joined = torch.cat(list(matrices))
    for matrix, view in zip(matrices, joined.split(len(matrices[0])), strict=True):
        matrix.data = view
    return joined
