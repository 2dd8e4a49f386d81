"""What `build_graph` takes as its texts, as a stream of documents."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from os.path import lexists
from pathlib import Path
from typing import Any

import regex

from ..formats import read_documents
from ..formats.text_file import without_warnings
from ..processing.document import DataError, Document
from ..processing.inputs import each_input, read_input
from ..processing.rows import is_table

_SUFFIX = r"\.(?i:txt|md|[ct]sv|jsonl?|xlsx|parquet|pdf|docx|html?|eml|zip|gz|bz2|xz)"
_LIKE_A_PATH = regex.compile(rf"(?!\w+://)(?:\S*[/\\]\S*|\S*{_SUFFIX}|(?=.*[/\\]).{{1,300}}{_SUFFIX})")


def documents_in(texts: Any, text_column: str | None) -> tuple[Iterator[Document], int | None]:
    """The documents, and how many they are if that is known. Strings are paths if all of them can be nothing else."""
    texts = [texts] if isinstance(texts, str | PathLike) else texts
    sample = texts if isinstance(texts, list | tuple | set) else []
    if isinstance(texts, Iterator):
        sample = list(islice(texts, 1))
        texts = chain(sample, texts)
    if sample and all(map(_is_path, sample)):
        paths = list(map(Path, texts))
        with without_warnings():  # Reading ahead finds a bad file before the models have spent hours on the others.
            total = None if any(map(Path.is_fifo, paths)) else sum(1 for _ in _read(paths, text_column))
        return _read(paths, text_column), total
    rows = texts if text_column is None else _with_text(texts, text_column)
    total = len(texts) if isinstance(texts, list | tuple) or is_table(texts) else None
    return (read_input(value, "entities")[0] for value in each_input(rows)), total


def _is_path(value: Any) -> bool:
    is_short = isinstance(value, str) and len(value) < 4096
    return isinstance(value, PathLike) or (is_short and bool(lexists(value) or _LIKE_A_PATH.fullmatch(value)))


def _read(paths: Iterable[Path], text_column: str | None) -> Iterator[Document]:
    return (document for path in paths for document in read_documents(path, text_column=text_column, purpose="texts"))


def _with_text(table: Any, column: str) -> Iterator[dict[str, Any]]:
    for row in table.to_dict("records") if is_table(table) else table:
        if not isinstance(row, Mapping) or column not in row:
            raise DataError(f"the texts are not rows with the column {column!r}")
        yield {"id": row.get("id"), "text": row[column]}
