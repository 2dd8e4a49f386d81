"""Cut a document into windows that the backbone can read at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True)
class Window:
    """A run of words that the decoder copies.

    Attributes:
        owned: The words whose spans this window reports. Each word has one owner; `words` is wider only where a
            sentence had to be split, so that a span at the cut is seen whole.
        passage: The windows of one split sentence share this number; every other window has its own.
    """

    words: range
    owned: range
    passage: int


def cut_windows(
    piece_counts: Sequence[int], blocks: Sequence[Sequence[range]], spans: Sequence[range], *, size: int, pack: bool
) -> list[Window]:
    """Windows of at most `size` pieces, each holding as many sentences of one block as fit if `pack`, or else one.

    A window grows past `size` only to hold the whole of a word, or of one of the known `spans`.
    """
    offsets = list(accumulate(piece_counts, initial=0))
    furthest_stop = {span.start: span.stop for span in sorted(spans, key=len)}
    windows = []
    passages = (passage for block in blocks for passage in (_pack(block, offsets, size) if pack else block))
    for number, passage in enumerate(passages):
        for words, owned in _split(passage, offsets, size):
            stop = max(words.stop, *(furthest_stop.get(word, 0) for word in owned))
            windows.append(Window(range(words.start, stop), owned, number))
    return windows


def _pack(sentences: Sequence[range], offsets: Sequence[int], size: int) -> list[range]:
    passages: list[range] = []
    for sentence in sentences:
        if passages and offsets[sentence.stop] - offsets[passages[-1].start] <= size:
            passages[-1] = range(passages[-1].start, sentence.stop)
        else:
            passages.append(sentence)
    return passages


def _split(passage: range, offsets: Sequence[int], size: int) -> Iterator[tuple[range, range]]:
    """The words and the owned words of each window. Those of an overlong passage overlap by a margin on each side."""
    margin = size // 4
    cut = passage.start
    while cut < passage.stop:
        first = bisect_left(offsets, offsets[cut] - margin, passage.start)
        stop = max(cut + 1, bisect_right(offsets, offsets[first] + size, hi=passage.stop + 1) - 1)
        owned_stop = stop if stop == passage.stop else max(cut + 1, bisect_right(offsets, offsets[stop] - margin) - 1)
        yield range(first, stop), range(cut, owned_stop)
        cut = owned_stop
