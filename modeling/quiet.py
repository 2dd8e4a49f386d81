"""Keep the library from reporting what is no news, for the length of a block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging import LogRecord
from typing import Any

from transformers.utils.logging import get_logger, set_tqdm_hook

_BARS = ("Loading weights", "Writing model shards")


@contextmanager
def quietly(*words: str) -> Iterator[None]:
    """Hide the bars of reading and writing weights, and the messages about them that have any of these words."""

    def is_news(record: LogRecord) -> bool:
        return not any(part in record.getMessage() for part in words)

    def make_bar(factory: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        kwargs = kwargs | {"disable": True} if kwargs.get("desc") in _BARS else kwargs
        return previous(factory, args, kwargs) if previous else factory(*args, **kwargs)

    logger, previous = get_logger("transformers.modeling_utils"), set_tqdm_hook(make_bar)
    logger.addFilter(is_news)
    try:
        yield
    finally:
        logger.removeFilter(is_news)
        set_tqdm_hook(previous)
