"""A batch of rows in, the same rows with their results out: for Ray Data, Spark and `datasets`."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from os import PathLike
from typing import Any

import pyarrow as pa

from ..processing.document import DataError


class BatchPredictor:
    """Adds a pipeline's results to a batch, as columns. It pickles without its model, and loads that on first use.

    A batch is a pandas DataFrame, an Arrow table or a dict of columns, and comes back as the same kind. An iterator of
    batches, as from Spark, gives an iterator. If a result's name is taken, all results' names start with `predicted_`.

    Args:
        model: A bundled model's name, a folder or a Hub id.
        text_column: The column that holds the texts. No other is read, and a missing text is an empty one.
        options: Those of `pipeline`, such as `labels` and `device`.
    """

    def __init__(self, model: str | PathLike[str], *, text_column: str = "text", **options: Any) -> None:
        self.model, self.text_column, self.options = model, text_column, options

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "pipeline"}

    @cached_property
    def pipeline(self) -> Any:
        from ..checkpoints.loading import pipeline

        return pipeline(self.model, **self.options)

    def __call__(self, batch: Any) -> Any:
        is_arrow = isinstance(batch, pa.Table | pa.RecordBatch)
        if not (is_arrow or isinstance(batch, Mapping) or hasattr(batch, "assign")):
            return map(self, batch)
        names = batch.column_names if is_arrow else list(batch.keys())
        if self.text_column not in names:
            raise DataError(f"the batch has no column {self.text_column!r}, only {names}; name one with text_column=")
        texts = batch[self.text_column]
        if isinstance(texts, str):
            raise DataError("this is one row, not a batch; give `datasets.map` the option batched=True")
        found = self._results(texts.to_pylist() if is_arrow else list(texts))
        columns = dict(zip(free_names(found.column_names, names), found.columns, strict=True))
        if is_arrow:
            for name, column in columns.items():
                batch = batch.append_column(name, column.combine_chunks())
            return batch
        lists = {name: column.to_pylist() for name, column in columns.items()}
        if not isinstance(batch, Mapping):
            return batch.assign(**lists).astype(dict.fromkeys(lists, object))
        # `datasets.map` adds the new columns itself, to the old ones that it was not told to remove.
        return lists if hasattr(batch, "pa_table") else {**batch, **lists}

    def _results(self, texts: list[Any]) -> Any:
        """An Arrow table. Its types are declared, since none can be inferred from a batch in which nothing is found."""
        from .result_features import result_types

        rows = list(map(as_columns, self.pipeline(texts)))
        return pa.Table.from_pylist(rows, result_types(self.pipeline))


def as_columns(result: Any) -> dict[str, Any]:
    return result if isinstance(result, dict) else {"entities": result}


def free_names(names: Iterable[str], taken: Collection[str]) -> list[str]:
    """The results never replace a column of the user's, such as the gold `entities`."""
    names = list(names)
    while any(name in taken for name in names):
        names = [f"predicted_{name}" for name in names]
    return names
