"""JSON records, from a file of JSON Lines, a JSON array or a single object."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..processing.document import DataError
from .text_file import TextFile

# What `str.splitlines` takes for a line break, and the lone surrogates that UTF-8 cannot hold.
_NEEDS_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


@dataclass
class Record:
    """One JSON object or dataset row, where it was found, and the warnings of its file."""

    fields: Mapping[str, Any]
    source: str
    warnings: Counter[str]

    def __post_init__(self) -> None:
        if not isinstance(self.fields, Mapping):
            raise self.error(f"expected an object, found {type(self.fields).__name__}")

    def error(self, cause: str) -> DataError:
        return DataError(f"{self.source}: {cause}")

    def first_present(self, *keys: str) -> str | None:
        """The first of these keys that has a value."""
        return next((key for key in keys if self.fields.get(key) is not None), None)

    def identifier(self, *keys: str) -> str | None:
        key = self.first_present(*keys)
        return None if key is None else str(self.fields[key])

    def list_of(self, key: str) -> list[Any]:
        """A list that may be absent or null. `datasets` may store a list of objects as an object of lists."""
        value = self.fields.get(key) or []
        if isinstance(value, Mapping) and all(isinstance(column, list) for column in value.values()):
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        if not isinstance(value, list):
            raise DataError(f"{key!r} must be a list")
        return value

    def first_item(self, key: str) -> Any:
        """The first item of a field, or None unless the field is a list with items."""
        value = self.fields.get(key)
        return value[0] if isinstance(value, list) and value else None


def read_records(file: TextFile) -> Iterator[Record]:
    """JSON Lines are streamed; anything else is parsed whole."""
    first = next(file.peek(), "{}").strip()
    if first.startswith("{") and first.endswith("}"):
        for number, line in file:
            if line.strip():
                yield Record(_parse(line.rstrip(), file, number), file.where(number), file.warnings)
    else:
        content = _parse(file.read(), file, 1)
        for number, fields in enumerate(content if isinstance(content, list) else [content], start=1):
            yield Record(fields, f"{file.name}, record {number}", file.warnings)


def to_json(value: Any) -> str:
    """One line of JSON that keeps other alphabets legible."""
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _parse(text: str, file: TextFile, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise file.error(first_line + error.lineno - 1, f"invalid JSON, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise file.error(first_line, "the JSON is nested too deeply") from None
    except ValueError:
        raise file.error(first_line, "the JSON holds a number with thousands of digits") from None
