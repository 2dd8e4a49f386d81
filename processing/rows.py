"""Rows of pandas and of `datasets` as plain dicts. Neither library is imported, since a saved model needs neither."""

import math
from collections.abc import Iterator
from typing import Any

from .document import DataError

# The column in which `load_dataset` says that its source marks no entities at all.
NO_ENTITIES = "no_entities_marked"
_STEERING_KEYS = ("entities", "mentions", "labels", "relations", "asked")
_TEXT_KEYS = ("text", "words")


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"


def is_table(value: object) -> bool:
    return hasattr(value, "itertuples")


def is_row(value: Any) -> bool:
    """Whether it is a Series such as `DataFrame.apply(..., axis=1)` passes, and no column of texts.

    A column may have `text` in its index too. A row is named by its place in the table, and a column by its header.
    """
    if not hasattr(value, "iloc") or is_table(value) or not any(key in value.index for key in _TEXT_KEYS):
        return False
    if len(value) == 1 or not all(isinstance(cell, str) or is_missing(cell) for cell in value):
        return True
    if value.name in (None, "text") or value.index.name is not None:
        return False
    if isinstance(value.name, str):
        raise DataError('this Series may be a row or a column; pass row["text"], or column.tolist()')
    return True


def rows_of(table: Any) -> Iterator[dict[str, Any]]:
    columns = list(table.columns)
    if not any(key in columns for key in _TEXT_KEYS):
        raise DataError(f'the DataFrame has no column "text", only {columns}; pass the column that holds the texts')
    return (as_text(dict(zip(columns, cells, strict=True))) for cells in table.itertuples(index=False, name=None))


def as_text(row: Any) -> dict[str, Any]:
    """A row of pandas without the columns that would steer prediction, which a table may have by chance."""
    return {key: cell for key, cell in row.items() if key not in _STEERING_KEYS}


def as_record(row: Any) -> dict[str, Any]:
    """The row without its missing cells. If the text is one of those, it is empty."""
    record = {key: _plain(cell) for key, cell in row.items() if not is_missing(cell)}
    if record.get(NO_ENTITIES) and not record.get("entities"):
        record.pop("entities", None)  # Every row has every column, so this empty list fixes no spans.
    if not any(key in record for key in _TEXT_KEYS) and any(key in row for key in _TEXT_KEYS):
        record["text"] = ""
    return record


def _plain(cell: Any) -> Any:
    """pandas reads a list from Parquet as an array."""
    return cell.tolist() if hasattr(cell, "tolist") else cell
