"""Parquet in, Parquet out: every row and column of the input, and the pipeline's results beside them."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ..formats import atomic_write
from ..formats.files import find_files
from ..formats.skipping import skippable
from ..formats.tables import parquet, table
from ..formats.text_file import FilePath, Options, open_text
from ..integrations.batch_predictor import as_columns, free_names
from ..processing.document import DataError, Document

_GROUP_ROWS, _GROUP_BYTES = 5000, 2**26


class ParquetRows:
    """The rows of some files. `documents` gives one for each row, and `joined` gives the rows back with their results.

    Args:
        layers: The columns that hold given spans.
    """

    def __init__(self, files: Sequence[FilePath], options: Options, layers: Sequence[str] = ()) -> None:
        self.files, self.options, self.layers = files, options, layers
        self._waiting: deque[tuple[pa.Table, list[bool]]] = deque()
        self._schema = pa.schema([])

    def digest(self) -> str:
        digest = hashlib.sha256()
        for path in self.files:
            with open_text(path, self.options) as file:
                digest.update(hashlib.file_digest(file.binary, "sha256").digest())
        return digest.hexdigest()

    def documents(self, keep: bool = True) -> Iterator[Document]:
        """A missing text is an empty one. With `keep`, the rows wait in memory until `joined` takes them."""
        readable = []
        for path in self.files:
            with skippable():
                self._add_columns_of(path)
                readable.append(path)
        for path in readable:
            with skippable(rest_of_file=True):
                yield from self._documents_of(path, keep)

    def joined(self, results: Iterator[Any], types: pa.Schema) -> Iterator[pa.Table]:
        """An empty table with the schema, and then the rows. One that was skipped has nulls as its results."""
        results = chain(list(islice(results, 1)), results)  # The columns are known once the reading has begun.
        names, empty = free_names(types.names, self._schema.names), self._schema.empty_table()

        def join(batch: pa.Table, found: Iterable[dict[str, Any]]) -> pa.Table:
            batch = pa.concat_tables([empty, batch], promote_options="permissive")
            for name, column in zip(names, pa.Table.from_pylist(list(found), types).columns, strict=True):
                batch = batch.append_column(name, column)
            return batch

        yield join(empty, [])
        for first in results:
            batch, are_read = self._waiting.popleft()
            found = [first, *islice(results, batch.num_rows - 1)]
            yield join(batch, (as_columns(each) if ok else {} for each, ok in zip(found, are_read, strict=True)))

    def _add_columns_of(self, path: FilePath) -> None:
        with open_text(path, self.options) as file, parquet.opened(file) as source:
            schema = _with_partitions(source.schema_arrow.empty_table(), path).schema
        try:
            self._schema = pa.unify_schemas([self._schema or schema, schema], promote_options="permissive")
        except pa.ArrowException as error:
            raise DataError(f"{path}: its columns do not fit those of the files before it: {error}") from None

    def _documents_of(self, path: FilePath, keep: bool) -> Iterator[Document]:
        first = 0
        for name, batch in self._batches(path):
            found = [self._document(batch, name, row, f"{path}, row {first + row}") for row in range(len(batch))]
            if keep:
                self._waiting.append((batch, [document is not None for document in found]))
            yield from (document or Document("") for document in found)
            first += len(batch)

    def _batches(self, path: FilePath) -> Iterator[tuple[str, pa.Table]]:
        """Each with the name of its text column."""
        with open_text(path, self.options) as file, parquet.opened(file) as source:
            names = source.schema_arrow.names
            found = table.text_columns(table.row_of(0, names), self.options.text_column)
            if len(found) != 1:
                raise DataError(f"{path}: name the column of texts with --text-column; there are {names}")
            for batch in filter(len, parquet.batches(source, file)):
                yield names[found[0]], _with_partitions(pa.table(batch), path)

    def _document(self, batch: pa.Table, name: str, row: int, source: str) -> Document | None:
        with skippable():
            try:
                text = batch[name][row].as_py()
                text = text.decode() if isinstance(text, bytes) else text
            except UnicodeError:
                raise DataError(f"{source}: this is not UTF-8 text") from None
            given = {layer: batch[layer][row].as_py() for layer in self.layers if layer in batch.column_names}
            return Document.from_dict({"text": "" if text is None else text, **given}, source)
        return None


def parquet_files(sources: Sequence[str], options: Options) -> list[FilePath]:
    """The files of these sources if they are Parquet, and none if they are of other kinds."""
    paths = list(map(Path, sources))
    files = [file for path in paths for file in (find_files(path, options)[0] if path.exists() else [path])]
    others = [file for file in files if not file.name.lower().endswith(".parquet") and options.format != "parquet"]
    if 0 < len(others) < len(files):
        raise DataError(f"{others[0]} is no Parquet file, so its rows cannot join theirs; predict it apart")
    return [] if others else files


def plain_tables(pairs: Iterator[tuple[Document, Any]], types: pa.Schema) -> Iterator[pa.Table]:
    """For texts that came from no Parquet file: a row for each, with its id. A span has its page, if it has one."""
    fields = [field.with_type(_with_page(field.type)) for field in types]
    schema = pa.schema([("id", pa.string()), ("text", pa.string()), *fields])
    yield schema.empty_table()
    for document, result in pairs:
        try:
            yield pa.Table.from_pylist([{"id": document.id, "text": document.text, **as_columns(result)}], schema)
        except UnicodeError:
            raise document.error("Parquet cannot hold this text, which has half of a surrogate pair") from None


def write_parquet(tables: Iterator[pa.Table], path: str) -> None:
    """Small tables are gathered into row groups. The file appears only once it is whole."""
    group, rows, size = [next(tables)], 0, 0
    with atomic_write(path) as stream, ParquetWriter(stream.buffer, group[0].schema) as writer:
        for each in tables:
            group.append(each)
            rows, size = rows + each.num_rows, size + each.nbytes
            if rows >= _GROUP_ROWS or size >= _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, rows, size = group[:1], 0, 0
        if rows:
            writer.write_table(pa.concat_tables(group))


def _with_partitions(batch: pa.Table, path: FilePath) -> pa.Table:
    """Spark and Ray store a column in the names of folders, as in `year=2024/part-0.parquet`."""
    for name, equals, value in (folder.partition("=") for folder in Path(str(path)).parent.parts):
        if equals and name not in batch.column_names:
            cell = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            batch = batch.append_column(name, pa.array([cell] * batch.num_rows, pa.string()))
    return batch


def _with_page(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_list(kind):
        return pa.list_(_with_page(kind.value_type))
    is_span = pa.types.is_struct(kind) and kind.get_field_index("start") >= 0
    return pa.struct([*kind, ("page", pa.int64())]) if is_span else kind
