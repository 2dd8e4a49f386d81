"""Recognising a format: a file's from its first lines, and a JSON record's from its keys."""

import re
from collections.abc import Mapping
from itertools import chain, islice

from . import conll2012, conllu, inline
from .annotation_tools import DOCCANO_KEYS, region_keys
from .column_layout import DOCUMENT_START, sample_columns, share_of_tags
from .hub_layouts import TAG_KEYS
from .records import Record
from .text_file import TextFile

_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{|\[\s*\]\s*$)')

# A file that is named like one of these and does not look like it is faulty, and must not pass for plain text.
FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".conllu": "conllu",
    ".conll2012": "conll2012",
    **dict.fromkeys((".conll", ".tsv", ".csv", ".iob", ".iob2", ".bio"), "conll"),
}


def detect_file(file: TextFile, has_named_columns: bool) -> str:
    """The name of a format, or `json` for any that consists of JSON records."""
    suffix = file.path.suffix.lower()
    if suffix == ".ann":
        return "brat"
    if _JSON_START.match("".join(islice(file.peek(), 2))):
        return "json"
    if any(map(conll2012.BEGIN.match, islice(file.peek(), 20))):
        return "conll2012"
    marked = list(map(inline.has_markup, islice(file.peek(), 2000)))
    if any(marked) and sum(marked) * 2 >= len(marked):
        return "inline"
    columns = sample_columns(file.peek())
    # One row proves nothing: it may be the sentence "The U-boat sank."
    if len(columns) > 1 and len(columns[0]) > 1 and max(map(share_of_tags, columns)) > 0.5:
        return "conll"
    if len(columns) == conllu.WIDTH and all(map(conllu.ROW_ID.fullmatch, columns[0])) and "_" in chain(*columns):
        return "conllu"
    if has_named_columns or next(file.peek(), "").startswith(DOCUMENT_START):
        return "conll"
    file.warnings["lines with markup such as [aspirin|drug], which only --format inline reads"] += sum(marked)
    return FORMAT_OF_SUFFIX.get(suffix, "text")


def detect_record(record: Record) -> str:
    fields = record.fields
    if isinstance(fields.get("data"), Mapping) or region_keys(record):
        return "label-studio"
    if record.first_present("spans", "_task_hash") and "text" in fields:
        return "prodigy"
    if "tokens" in fields or isinstance(record.first_item("words"), str):
        return _detect_tokenized(record)
    if "text" in fields:
        return "doccano" if any(_has_doccano_spans(record, key) for key in DOCCANO_KEYS) else "jsonl"
    if isinstance(fields.get("data"), str):
        return "doccano"
    if "coref_chains" in fields:
        return "litbank"
    if "sentences" in fields or "sentence" in fields:
        of_objects = isinstance(fields.get("sentences"), Mapping) or isinstance(record.first_item("sentences"), Mapping)
        return "ontonotes" if of_objects else "dygie"
    raise record.error(f"expected a key 'text', 'tokens' or 'sentences', found {list(fields)}")


def _detect_tokenized(record: Record) -> str:
    if record.first_present(*TAG_KEYS):
        return "tags"
    if "text" in record.fields and record.fields.get("entities"):
        raise record.error("the offsets may count characters or tokens; say --format jsonl or --format spert")
    return "spert" if "entities" in record.fields or "relations" in record.fields else "tags"


def _has_doccano_spans(record: Record, key: str) -> bool:
    item = record.first_item(key)
    return isinstance(item, list) or (isinstance(item, Mapping) and "start_offset" in item)
