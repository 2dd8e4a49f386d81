"""From a source to documents: open it, recognise its format and hand it to that format's reader."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ..processing.document import DataError, Document
from .catalogue import FORMATS
from .detection import RECORD_FORMATS, detect_file, detect_record
from .files import find_files
from .records import Record
from .sources import dataset_records, fetch_dataset, is_dataset_id
from .text_file import FilePath, Options, log_warnings, open_text

Source = str | os.PathLike[str] | Iterable[Any]

READ_FORMATS = tuple(sorted(FORMATS))


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    columns: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
) -> Iterator[Document]:
    """Read documents one at a time. What a document cannot hold is logged as a warning, with a count.

    Args:
        source: A file, a folder, `-` for standard input, a data frame, a `datasets.Dataset` or any other iterable of
            records, or a dataset on the Hub as `owner/name`, `owner/name:split` or `owner/name:config:split`.
        format: One of `READ_FORMATS`. By default it is recognised from the content.
        columns: The names of the columns of a tagged file, such as `word,_,_,ner`. Other formats ignore it.
        text_column: The column of a table, or the key of a record, that holds the text. Other formats ignore it.
        encoding: The encoding of text files, such as `cp1252` or `utf-16`. By default it is UTF-8.

    Raises:
        DataError: For faulty input, with the file, the line or record, and the cause.
    """
    if format not in (None, *READ_FORMATS):
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(READ_FORMATS)}")
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; use a name such as cp1252 or utf-16") from None
    options = Options(format, columns, text_column, encoding)
    if not isinstance(source, str | os.PathLike):
        return _read_dataset(source, "the dataset", options)
    if isinstance(source, str) and is_dataset_id(source):
        return _read_dataset(fetch_dataset(source), source, options)
    files, strays = find_files(Path(source), options)
    if strays:
        names = ", ".join(repr(path.name) for path in strays[:3]) + (", ..." if strays[3:] else "")
        log_warnings(str(source), Counter({f"stray files skipped ({names})": len(strays)}))
    if not files:
        raise DataError(f"{source}: the folder has no files to read")
    return (document for path in files for document in _read_file(path, options))


def _read_file(path: FilePath, options: Options) -> Iterator[Document]:
    with open_text(path, options) as file:
        items = detect_file(file).read(file)
        yield from _documents(items, options, options.format if options.format in RECORD_FORMATS else None)


def _read_dataset(dataset: Any, name: str, options: Options) -> Iterator[Document]:
    if options.format not in (None, *RECORD_FORMATS):
        raise DataError(f"{name}: {options.format} is a format of files, not of datasets")
    warnings: Counter[str] = Counter()
    yield from _documents(dataset_records(dataset, name, options, warnings), options, options.format)
    log_warnings(name, warnings)


def _documents(items: Iterable[Any], options: Options, format: str | None) -> Iterator[Document]:
    """Pass documents on, and parse records."""

    def format_of(item: Document | Record) -> str | None:
        return None if isinstance(item, Document) else format or detect_record(item)

    for name, run in groupby((_with_text(item, options.text_column) for item in items), format_of):
        if name is None:
            yield from run
            continue
        parsed = ((record, document) for record in run for document in _parse_record(record, name))
        merge = RECORD_FORMATS[name].merge
        yield from merge(parsed) if merge else (document for _, document in parsed)


def _with_text(item: Any, key: str | None) -> Any:
    """A record with the user's text column under the key `text`, where the parsers look for it."""
    if key is None or isinstance(item, Document):
        return item
    if key in item.fields:
        return replace(item, fields={**item.fields, key: None, "text": item.fields[key]})
    if isinstance(task := item.fields.get("data"), Mapping) and key in task:
        return replace(item, fields={**item.fields, "data": {"text": task[key]}})
    raise item.error(f"there is no key {key!r}, only {list(item.fields)}")


def _parse_record(record: Record, format: str) -> list[Document]:
    """Parsers trust a record to have the shape of their format; this is where it turns out not to."""
    try:
        documents = list(RECORD_FORMATS[format].parse(record))
    except DataError as error:
        raise record.error(str(error)) from None
    except KeyError as error:
        raise record.error(f"the key {error} is missing from this {format} record") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise record.error(f"this is not a well-formed {format} record ({error})") from error
    for document in documents:
        document.source = record.source
    if documents:
        record.report_unread()
    return documents
