"""From a source to documents: open it, recognise its format and hand it to that format's reader."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..processing.document import DataError, Document
from . import annotation_tools, brat, conll, conll2012, conllu, dygie, hub_layouts, inline, jsonl, plain_text, spert
from .detection import detect_file, detect_record
from .records import Record, read_records
from .sources import dataset_records, fetch_dataset, files_in, is_dataset_id
from .text_file import STANDARD_INPUT, TextFile, open_text

Source = str | os.PathLike[str] | Iterable[Mapping[str, Any]]

_RECORD_PARSERS: dict[str, Callable[[Record], Iterator[Document]]] = {
    "jsonl": jsonl.parse,
    "spert": spert.parse,
    "dygie": dygie.parse,
    "doccano": annotation_tools.parse_doccano,
    "prodigy": annotation_tools.parse_prodigy,
    "label-studio": annotation_tools.parse_label_studio,
    "tags": hub_layouts.parse_tags,
    "litbank": hub_layouts.parse_litbank,
    "ontonotes": hub_layouts.parse_ontonotes,
}
_FILE_READERS: dict[str, Callable[[TextFile], Iterator[Document]]] = {
    "conll": conll.read,
    "conll2012": conll2012.read,
    "conllu": conllu.read,
    "brat": brat.read,
    "inline": inline.read,
    "text": plain_text.read_whole,
    "lines": plain_text.read_lines,
}
READ_FORMATS = (*_RECORD_PARSERS, *_FILE_READERS)


def read_documents(source: Source, *, format: str | None = None, columns: str | None = None) -> Iterator[Document]:
    """Read documents one at a time. What a document cannot hold is logged as a warning, with a count.

    Args:
        source: A file, a folder, `-` for standard input, a `datasets.Dataset` or any other iterable of records,
            or a dataset on the Hub as `owner/name`, `owner/name:split` or `owner/name:config:split`.
        format: One of `READ_FORMATS`. By default it is recognised from the content.
        columns: The names of the columns of a tagged file, such as `word,_,_,ner`. Other formats ignore it.

    Raises:
        DataError: For faulty input, with the file, the line or record, and the cause.
    """
    if format not in (None, *READ_FORMATS):
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(READ_FORMATS)}")
    if not isinstance(source, str | os.PathLike):
        return _parse_records(dataset_records(source, "the dataset"), format)
    if isinstance(source, str) and is_dataset_id(source):
        return _parse_records(dataset_records(fetch_dataset(source), source), format)
    return (document for path in _paths(Path(source), format) for document in _read_file(path, format, columns))


def _paths(path: Path, format: str | None) -> list[Path]:
    if path == STANDARD_INPUT:
        return [path]
    if not path.exists():
        raise DataError(f"{path}: there is no such file or folder")
    if not path.is_dir():
        return [brat.sibling(path, ".ann") or path] if format == "brat" else [path]
    files = files_in(path)
    if format in ("text", "lines"):
        files = [brat.sibling(file, ".txt") or file if file.suffix.lower() == ".ann" else file for file in files]
    if not files:
        raise DataError(f"{path}: the folder has no files to read")
    return files


def _read_file(path: Path, format: str | None, columns: str | None) -> Iterator[Document]:
    with open_text(path) as file:
        name = format or detect_file(file, has_named_columns=columns is not None)
        if name == "conll":
            yield from conll.read(file, columns)
        elif name in _FILE_READERS:
            yield from _FILE_READERS[name](file)
        else:
            yield from _parse_records(read_records(file), format)


def _parse_records(records: Iterable[Record], format: str | None) -> Iterator[Document]:
    for record in records:
        yield from _parse_record(record, format or detect_record(record))


def _parse_record(record: Record, format: str) -> list[Document]:
    """Parsers trust a record to have the shape of their format; this is where it turns out not to."""
    if format not in _RECORD_PARSERS:
        raise record.error(f"{format} is a format of files, not of datasets")
    try:
        documents = list(_RECORD_PARSERS[format](record))
    except DataError as error:
        raise record.error(str(error)) from None
    except KeyError as error:
        raise record.error(f"the key {error} is missing from this {format} record") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise record.error(f"this is not a well-formed {format} record ({error})") from error
    for document in documents:
        document.source = record.source
    return documents
