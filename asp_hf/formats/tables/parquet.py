"""Parquet, through pyarrow."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

from ...processing.document import DataError, Document
from ..columns.cells import Origin, Row
from ..limits import MOST_CHARACTERS
from ..records import Record
from ..text_file import TextFile
from . import table

_MOST_ROWS, _MOST_BYTES = 1000, 2**27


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


@contextmanager
def opened(file: TextFile) -> Iterator[Any]:
    """A `ParquetFile`, whose failures name the file."""
    from pyarrow import ArrowException, parquet

    try:
        # Without a buffer, a whole row group is read at once, and many files are a single one.
        with parquet.ParquetFile(file.seekable(), buffer_size=2**20, pre_buffer=False) as source:
            yield source
    except DataError:
        raise
    except (ArrowException, OSError, ValueError, LookupError, OverflowError, TypeError) as error:
        raise DataError(f"{file.name}: this is not a readable Parquet file: {' '.join(str(error).split())}") from error


def batches(source: Any, file: TextFile) -> Iterator[Any]:
    """Arrow's record batches, of bounded size. A value that is stored once may stand in every row."""
    for number in range(source.num_row_groups):
        group = source.metadata.row_group(number)
        columns = [group.column(index) for index in range(group.num_columns)]
        largest = max((column.total_uncompressed_size for column in columns), default=0)
        if largest > MOST_CHARACTERS * max(1, group.num_rows):
            raise DataError(f"{file.name}: a cell may hold {MOST_CHARACTERS:,} bytes")
        rows = min(_MOST_ROWS, 1 + _MOST_BYTES // (1 + largest))
        yield from source.iter_batches(rows, row_groups=[number], use_threads=False)


def _rows(file: TextFile) -> Iterator[Row]:
    with opened(file) as source:
        features = _features(source.schema_arrow)
        rows = (with_label_names(row, features) for batch in batches(source, file) for row in batch.to_pylist())
        yield from table.numbered(source.schema_arrow.names, (row.values() for row in rows))


def _features(schema: Any) -> Mapping[str, Any]:
    """`datasets`, which is slow to import, keeps the names of class labels in the metadata."""
    if b"ClassLabel" not in (schema.metadata or {}).get(b"huggingface", b""):
        return {}
    from datasets import Features

    return Features.from_arrow_schema(schema)
