"""Parquet, through pyarrow."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from ...processing.document import DataError, Document
from ..columns.cells import Origin, Row
from ..records import Record
from ..text_file import TextFile
from . import table


def recognises(file: TextFile) -> bool:
    return file.suffix == ".parquet" or file.head.startswith(b"PAR1\x15")


def read(file: TextFile) -> Iterator[Document | Record]:
    return table.read(_rows(file), Origin(file.name, "row", file.options, file.warnings), count(1))


def with_label_names(value: Any, feature: Any) -> Any:
    """The value with each number of a `datasets.ClassLabel` turned into its name."""
    if isinstance(value, Mapping) and isinstance(feature, Mapping):
        return {key: with_label_names(item, feature.get(key)) for key, item in value.items()}
    if isinstance(value, list) and hasattr(feature, "feature"):
        return [with_label_names(item, feature.feature) for item in value]
    if isinstance(value, int) and value >= 0 and hasattr(feature, "names"):
        return feature.names[value]
    return value


def _rows(file: TextFile) -> Iterator[Row]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(file.seekable()) as source:
            schema = source.schema_arrow
            features = _features(schema)
            rows = (row for batch in source.iter_batches(1000, use_threads=False) for row in batch.to_pylist())
            yield from table.numbered(schema.names, (with_label_names(row, features).values() for row in rows))
    except (ArrowException, OSError, ValueError, LookupError, OverflowError, TypeError) as error:
        raise DataError(f"{file.name}: this is not a readable Parquet file: {' '.join(str(error).split())}") from error


def _features(schema: Any) -> Mapping[str, Any]:
    """`datasets`, which is slow to import, keeps the names of class labels in the metadata."""
    if b"ClassLabel" not in (schema.metadata or {}).get(b"huggingface", b""):
        return {}
    from datasets import Features

    return Features.from_arrow_schema(schema)
