"""Batches of like length. The order depends on the seed and the epoch alone, so a resumed run repeats it."""

from collections.abc import Iterator, Sequence
from random import Random

from torch.utils.data import Sampler

_BATCHES_SORTED_TOGETHER = 20


class LengthSampler(Sampler[int]):
    """Each epoch has every example once, but of the last `pool` examples only some that are `drawn` anew."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int, pool: int = 0, drawn: int = 0) -> None:
        self.lengths, self.batch_size, self.seed = lengths, batch_size, seed
        self.own, self.drawn = len(lengths) - pool, min(drawn, pool)
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.own + self.drawn

    def __iter__(self) -> Iterator[int]:
        random = Random(f"{self.seed} {self.epoch}")
        chosen = [*range(self.own), *random.sample(range(self.own, len(self.lengths)), self.drawn)]
        order = random.sample(chosen, len(chosen))
        pools = _cut(order, self.batch_size * _BATCHES_SORTED_TOGETHER)
        batches = [
            batch for pool in pools for batch in _cut(sorted(pool, key=self.lengths.__getitem__), self.batch_size)
        ]
        random.shuffle(batches)
        batches.sort(key=len, reverse=True)  # A short batch anywhere but last would shift all that follow it.
        return (index for batch in batches for index in batch)


def _cut(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
