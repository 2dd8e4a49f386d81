"""Records: the objects of a JSON file, and the rows of a table or a dataset."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..processing.document import DataError
from .doubts import Warnings
from .limits import MOST_PARTS
from .skipping import skippable
from .text_file import TextFile

_JSON_START = re.compile(r'\s*+(?:\{\s*+"|\[\s*+(?:\{|\[\s*+"|\]\s*+$|"(?:[^"\\]|\\.)*+"\s*+(?:,\s*+["{]|\]\s*+$)))')
_LABEL_NAME = re.compile(r"(?i)(?:.*[ _])?(?:labels?|tags?|ner|ents|entit(?:y|ies)|spans?|annotations?|relations?)")
# What `str.splitlines` takes for a line break, and the lone surrogates that UTF-8 cannot hold.
_NEEDS_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_MOST_CONTAINERS = 3 * MOST_PARTS  # An array holds many documents.


class RowNumber(str):
    """The id of a text that has none of its own: its number in its file."""


@dataclass
class Record:
    """One JSON object or row, where it was found, and the warnings of its file.

    A format's parser takes values through `record[key]`, `get` and `list_of`, which note the keys, so that labels under
    any other key can be reported. Looking at `fields` notes nothing.
    """

    fields: Mapping[str, Any]
    source: str
    warnings: Warnings
    read_keys: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, item: Any, source: str, warnings: Warnings) -> "Record":
        """Besides an object, an item may be a bare text, or spaCy's pair of a text and an object."""
        if isinstance(item, str):
            item = {"text": item}
        elif _is_pair(item):
            item = {**item[1], "text": item[0]}
        elif not isinstance(item, Mapping):
            raise DataError(f"{source}: expected an object, found {type(item).__name__}")
        return cls(item, source, warnings)

    def __getitem__(self, key: str) -> Any:
        self.read_keys.add(key)
        return self.fields[key]

    def get(self, key: str) -> Any:
        return self[key] if key in self.fields else None

    def error(self, cause: str) -> DataError:
        return DataError(f"{self.source}: {cause}")

    def first_present(self, *keys: str) -> str | None:
        """The first of these keys that has a value."""
        return next((key for key in keys if self.fields.get(key) is not None), None)

    def identifier(self, *keys: str) -> str | None:
        key = self.first_present(*keys)
        return None if key is None else str(self[key])

    def list_of(self, key: str) -> list[Any]:
        """A list that may be absent or null. `datasets` may store a list of objects as an object of lists."""
        value = self.get(key) or []
        if isinstance(value, Mapping) and all(isinstance(column, list) for column in value.values()):
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        if not isinstance(value, list | tuple):
            raise DataError(f"{key!r} must be a list")
        return list(value)

    def first_item(self, key: str) -> Any:
        """The first item of a field, or None unless the field is a list with items."""
        value = self.fields.get(key)
        return value[0] if isinstance(value, list | tuple) and value else None

    def first_item_has(self, key: str, *inner_keys: str) -> bool:
        """Whether the field lists objects, the first of which has a value under one of the `inner_keys`."""
        item = self.first_item(key)
        return isinstance(item, Mapping) and any(item.get(inner) is not None for inner in inner_keys)

    def report_unread(self) -> None:
        """Warn of each unread key that may hold labels: one with a list, or with a name such as `label`."""
        for key, value in self.fields.items():
            if key in self.read_keys:
                continue
            parts = value.values() if isinstance(value, Mapping) else [value]
            if any(isinstance(part, list | tuple) and part for part in parts):
                self.warnings[f"lists under the unknown key {key!r} skipped"] += 1
            elif value not in (None, "", [], {}) and is_label_name(str(key)):
                self.warnings[f"values under the unknown key {key!r} skipped"] += 1


def is_record(item: Any) -> bool:
    return isinstance(item, Mapping) or _is_pair(item)


def is_label_name(name: str) -> bool:
    return _LABEL_NAME.fullmatch(name) is not None


def recognises_json(file: TextFile) -> bool:
    return _JSON_START.match("".join(line[:10_000] for line in islice(file.peek(), 2))) is not None


def read_json(file: TextFile) -> Iterator[Record]:
    """JSON Lines are streamed; anything else is parsed whole."""
    if _has_a_record_a_line(file):
        for number, line in file:
            with skippable():
                if line.strip():
                    yield from _records_in(_parse(line.rstrip(), file, number), file.where(number), file)
    else:
        content = _parse(file.read(), file, 1)
        for number, item in enumerate(content if isinstance(content, list) and not _is_pair(content) else [content], 1):
            with skippable():
                yield from _records_in(item, f"{file.name}, record {number}", file)


def to_json(value: Any) -> str:
    """One line of JSON that keeps other alphabets legible."""
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _has_a_record_a_line(file: TextFile) -> bool:
    first = next(file.peek(), "{}").strip()
    if first.startswith('["') and first.endswith("}]"):
        return len(list(islice(file.peek(), 2))) > 1
    return first[0] + first[-1] in ("{}", '""')


def _records_in(item: Any, source: str, file: TextFile) -> Iterator[Record]:
    """The item itself, or the pairs that spaCy's NER Annotator wraps in it, with null for a text that was skipped."""
    if isinstance(item, dict) and item.keys() == {"classes", "annotations"} and isinstance(item["annotations"], list):
        for number, pair in enumerate(item["annotations"], start=1):
            if pair is not None:
                yield Record.of(pair, f"{source}, annotation {number}", file.warnings)
    else:
        yield Record.of(item, source, file.warnings)


def _is_pair(item: Any) -> bool:
    match item:
        case [str(), Mapping()]:
            return True
    return False


def _number(spelling: str) -> int | float:
    """Data frames write an offset as `3.0`."""
    number = float(spelling)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _parse(text: str, file: TextFile, first_line: int) -> Any:
    if len(text) > _MOST_CONTAINERS and text.count("[") + text.count("{") > _MOST_CONTAINERS:
        raise file.error(first_line, f"a JSON value may hold {_MOST_CONTAINERS:,} lists and objects; use JSON Lines")
    try:
        return json.loads(text, parse_float=_number)
    except json.JSONDecodeError as error:
        raise file.error(first_line + error.lineno - 1, f"invalid JSON, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise file.error(first_line, "the JSON is nested too deeply") from None
    except ValueError:
        raise file.error(first_line, "the JSON holds a number with thousands of digits") from None
