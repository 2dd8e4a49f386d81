"""Matrix products for prediction: exact ones, and the faster ones of lower precision that a device offers."""

import warnings
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import linear

PRECISIONS = ("exact", "fast")
# oneDNN's last arguments: no rounding of the output, and no activation.
_PLAIN_OUTPUT: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
# The tokens times the rows of some matrices, in equal parts: (tokens, inputs) -> (parts, tokens, rows of a part).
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
    has_onednn = torch.backends.mkldnn.is_available()  # Without it, bfloat16 is far slower than float32.
    if has_onednn and any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return in_bfloat16
    if has_onednn and features.get("avx2"):
        return InEightBits
    warnings.warn("This device has no faster products, so precision='fast' changes nothing.", stacklevel=1)
    return exact


def exact(matrices: Sequence[Tensor], parts: int) -> Product:
    matrix = _joined(matrices)
    if matrix is None:
        products = [exact([matrix], parts // len(matrices)) for matrix in matrices]
        return lambda tokens: torch.cat([product(tokens) for product in products])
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
        integers = (matrix / scales[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(integers.to(torch.int8), None)
        # The bias takes off the tokens' zero. Given a zero point, oneDNN would sum the matrix anew in every product.
        bias = -128 * integers.sum(1) * scales
        self.parts, self.weights = parts, (packed, scales, torch.zeros_like(scales, dtype=torch.long), bias)
        self.middle = matrix.new_tensor(128.5)  # Zero is 128, and the cast rounds down.

    def __call__(self, tokens: Tensor) -> Tensor:
        steps = tokens.amax(1, keepdim=True).maximum(tokens.amin(1, keepdim=True).neg_()).div_(127).clamp_(min=1e-12)
        integers = self.middle.addcdiv(tokens, steps).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(integers, 1.0, 0, *self.weights, *_PLAIN_OUTPUT)
        return in_parts(product.mul_(steps), self.parts)


def in_parts(tokens: Tensor, parts: int) -> Tensor:
    """A view: (tokens, parts * width) -> (parts, tokens, width)."""
    return tokens.view(len(tokens), parts, -1).transpose(0, 1)


def _joined(matrices: Sequence[Tensor]) -> Tensor | None:
    """One matrix with the rows of all, of which they are or become views, so that no weight is held twice."""
    first, storages = matrices[0].detach(), [matrix.untyped_storage() for matrix in matrices]
    places = [(storage.data_ptr(), matrix.data_ptr()) for storage, matrix in zip(storages, matrices, strict=True)]
    if places == [(storages[0].data_ptr(), first.data_ptr() + n * first.nbytes) for n in range(len(matrices))]:
        return first.as_strided((len(matrices) * len(first), first.shape[1]), first.stride())
    # A mapped file would stay in memory beside the copy, and a larger buffer may be one that an optimiser shards.
    if first.is_inference() or not all(own.resizable() and own.nbytes() == first.nbytes for own in storages):
        return None
    joined = torch.cat(list(matrices))
    for matrix, view in zip(matrices, joined.split(len(first)), strict=True):
        matrix.data = view
    return joined
