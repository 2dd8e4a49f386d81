"""Share a stream of documents among the ranks of a launch."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from accelerate import PartialState
from accelerate.utils import gather_object

from ..processing.document import Document

_DOCUMENTS_A_RANK = 256


def sharded(
    work: Callable[[Iterable[Document]], Iterator[Document]], documents: Iterable[Document], ranks: PartialState
) -> Iterator[Document]:
    """The results in order, on the first rank. The others return only when they have done their share."""
    if ranks.num_processes == 1:
        return work(documents)
    results = _gathered(work, iter(documents), ranks)
    if not ranks.is_main_process:
        for _ in results:
            pass
    return results


def _gathered(
    work: Callable[[Iterable[Document]], Iterator[Document]], documents: Iterator[Document], ranks: PartialState
) -> Iterator[Document]:
    while group := list(islice(documents, _DOCUMENTS_A_RANK * ranks.num_processes)):
        with ranks.split_between_processes(group) as share:
            yield from gather_object(list(work(share)))
