"""Sources that are not files: datasets on the Hub or in memory, and data frames."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from ..processing.document import DataError, Document
from .columns.cells import Origin
from .compression import plain_name
from .detection import FORMAT_OF_SUFFIX
from .doubts import Warnings
from .records import Record
from .tables import table
from .tables.parquet import with_label_names
from .text_file import Options

_DATASET_ID = re.compile(r"(?P<name>\w[\w.-]*/\w[\w.-]*)(?:(?::(?P<config>[^:]+))?:(?P<split>[\w.-]+(?:\[.*\])?))?")


def is_dataset_id(source: str) -> bool:
    """Whether this is `owner/name[[:config]:split]`, as opposed to a path, even a mistyped one."""
    path = Path(source)
    if not _DATASET_ID.fullmatch(source) or path.parent.is_dir():
        return False
    return plain_name(path.name).suffix.lower() not in (*FORMAT_OF_SUFFIX, ".xml", ".zip")


def fetch_dataset(source: str) -> Any:
    import datasets

    parts = _DATASET_ID.fullmatch(source)
    assert parts is not None
    try:
        return datasets.load_dataset(parts["name"], parts["config"], split=parts["split"])
    except (OSError, ValueError, RuntimeError) as error:
        raise DataError(f"{source} is neither a file nor a dataset that can be loaded: {error}") from error


def dataset_records(dataset: Any, name: str, options: Options, warnings: Warnings) -> Iterator[Document | Record]:
    """The rows of a dataset, with class labels turned into their names."""
    if hasattr(dataset, "itertuples"):  # A data frame, which would iterate over the names of its columns.
        rows = dataset.astype(object).where(dataset.notna(), None).itertuples(index=False)
        yield from table.read(table.numbered(dataset.columns, rows), Origin(name, "row", options, warnings), count(1))
        return
    if isinstance(dataset, Mapping):
        if len(dataset) != 1:
            raise DataError(f"{name} has the splits {', '.join(map(str, dataset))}; choose one, as in owner/name:test")
        (dataset,) = dataset.values()
        if isinstance(dataset, str):
            raise DataError(f"{name} is a single record; put it in a list")
    features = getattr(dataset, "features", None) or {}
    rows = dataset.with_format(None) if hasattr(dataset, "with_format") else dataset
    for index, row in enumerate(rows):
        yield Record.of(with_label_names(row, features), f"{name}, row {index}", warnings)
