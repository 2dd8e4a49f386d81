"""Recognising a format: a file's from its first lines, and a record's from its keys."""

from .catalogue import FORMATS, FileFormat, RecordFormat
from .records import Record
from .text_file import TextFile

FILE_FORMATS = {name: row for name, row in FORMATS.items() if isinstance(row, FileFormat)}
RECORD_FORMATS = {name: row for name, row in FORMATS.items() if isinstance(row, RecordFormat)}
FORMAT_OF_SUFFIX = {suffix: name for name, row in FILE_FORMATS.items() for suffix in row.suffixes}


def recognise(file: TextFile) -> str | None:
    """The format that the content shows, if any."""
    return next((name for name, row in FILE_FORMATS.items() if row.recognises and row.recognises(file)), None)


def detect_file(file: TextFile) -> FileFormat:
    named = file.options.format
    if named in FILE_FORMATS:
        return FILE_FORMATS[named]
    fallback = FORMAT_OF_SUFFIX.get(file.suffix, "text")
    if file.options.columns and fallback in ("text", "csv"):
        fallback = "conll"
    row = FILE_FORMATS[recognise(file) or fallback]
    return FILE_FORMATS["json"] if named and not row.has_records else row


def detect_record(record: Record) -> str:
    for name, row in RECORD_FORMATS.items():
        if row.recognises(record):
            return name
    found = list(record.fields)
    raise record.error(f"expected a key 'text', 'tokens' or 'sentences', found {found}; name one with --text-column")
