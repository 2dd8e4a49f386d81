"""From a source to documents: open it, recognise its format and hand it to that format's reader."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..processing.document import DataError, Document
from .catalogue import FORMATS
from .detection import RECORD_FORMATS, detect_file, detect_record
from .doubts import Purpose, Quotes, Warnings
from .files import find_files, unannotated
from .ids import FileName, distinct_ids, names_of
from .limits import check_size
from .records import Record, RowNumber
from .skipping import skippable
from .sources import dataset_records, fetch_dataset, is_dataset_id
from .text_file import FilePath, Options, located, log_warnings, logged, open_text

Source = str | os.PathLike[str] | Iterable[Any]

READ_FORMATS = tuple(sorted(FORMATS))


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    columns: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    purpose: Purpose | None = None,
) -> Iterator[Document]:
    """Read documents one at a time. What a document cannot hold is logged as a warning, with a count.

    Args:
        source: A file, a folder, `-` for standard input, a data frame, a `datasets.Dataset` or any other iterable of
            records, or a dataset on the Hub as `owner/name`, `owner/name:split` or `owner/name:config:split`.
        format: One of `READ_FORMATS`. By default it is recognised from the content.
        columns: The names of the columns of a tagged file, such as `word,_,_,ner`. Other formats ignore it.
        text_column: The column of a table, or the key of a record, that holds the text. Other formats ignore it.
        encoding: The encoding of text files, such as `cp1252` or `utf-16`. By default it is UTF-8.
        purpose: `gold`, as in training, refuses labels that may be wrong instead of counting them. `texts`, as in
            prediction, also gives the tasks that nobody annotated.

    Raises:
        DataError: For faulty input, with the file, the line or record, and the cause.
    """
    if format not in (None, *READ_FORMATS):
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(READ_FORMATS)}")
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; use a name such as cp1252 or utf-16") from None
    if purpose not in (None, "gold", "texts"):
        raise ValueError(f"unknown purpose {purpose!r}; choose gold or texts")
    options = Options(format, columns, text_column, encoding, purpose)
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
    waiting = unannotated(files, options)
    log_warnings(str(source), Counter({"texts without an .ann file skipped": len(waiting)}))
    return _read_files([path for path in files if str(path) not in waiting], Path(source), options)


def _read_files(files: list[FilePath], root: Path, options: Options) -> Iterator[Document]:
    """The files are one run of records, since a tool may spread its annotations of one text over several."""
    quotes, names = Quotes(), names_of(files, root)
    items = (item for path in files for item in _items_of(path, options, quotes, names.get(str(path))))
    documents = _documents(items, options, options.format if options.format in RECORD_FORMATS else None, quotes)
    return distinct_ids(documents, root) if names else documents


def _items_of(path: FilePath, options: Options, quotes: Quotes, name: FileName | None) -> Iterator[Document | Record]:
    """`name` is None for a file that is read alone."""
    with skippable(rest_of_file=True), open_text(path, options) as file:
        file.warnings.quotes, file.stem = quotes, name.stem if name else file.stem
        for item in detect_file(file).read(file):
            file.size.restart()
            yield _with_plain_id(item, f"{name.relative}:" if name else "")


def _with_plain_id(item: Any, prefix: str) -> Any:
    if isinstance(item, Document) and isinstance(item.id, RowNumber):
        item.id = prefix + item.id
    elif isinstance(item, Record) and isinstance(number := item.fields.get("id"), RowNumber):
        item.fields = {**item.fields, "id": prefix + number}
    return item


def _read_dataset(dataset: Any, name: str, options: Options) -> Iterator[Document]:
    if options.format not in (None, *RECORD_FORMATS):
        raise DataError(f"{name}: {options.format} is a format of files, not of datasets")
    warnings = Warnings(options.purpose)
    with logged(name, warnings):
        records = (_with_plain_id(item, "") for item in dataset_records(dataset, name, options, warnings))
        yield from _documents(records, options, options.format, warnings.quotes)


def _documents(items: Iterable[Any], options: Options, format: str | None, quotes: Quotes) -> Iterator[Document]:
    """Pass documents on, and parse records."""
    for name, run in groupby(_with_formats(items, options.text_column, format), key=itemgetter(0)):
        same = map(itemgetter(1), run)
        for document in same if name is None else _parse_records(same, name):
            with skippable():
                with located(document.source):
                    check_size(len(document.text))
                yield document
    if options.purpose != "texts":
        quotes.check()


def _with_formats(
    items: Iterable[Any], text_column: str | None, format: str | None
) -> Iterator[tuple[str | None, Any]]:
    for item in items:
        with skippable():
            item = _with_text(item, text_column)
            yield None if isinstance(item, Document) else format or detect_record(item), item


def _parse_records(records: Iterable[Record], format: str) -> Iterator[Document]:
    def parsed() -> Iterator[tuple[Record, Document]]:
        for record in records:
            with skippable():
                yield from ((record, document) for document in _parse_record(record, format))

    merge = RECORD_FORMATS[format].merge
    return merge(parsed()) if merge else (document for _, document in parsed())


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
    record.warnings.place = record.source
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
