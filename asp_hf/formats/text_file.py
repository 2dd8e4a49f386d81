"""Numbered lines of UTF-8 text, and errors that say where they happened."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ..processing.document import DataError

STANDARD_INPUT = Path("-")
MAX_RECORD_LENGTH = 100_000_000
"""The most characters in a line, or in a file that has to be read whole."""

# The "surrogateescape" handler turns each undecodable byte into one of these, which lets us name its line.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")

logger = logging.getLogger(__name__)


class Line(NamedTuple):
    number: int
    text: str


class TextFile:
    """A stream that can be peeked into and then read once. Lines keep their line breaks.

    Attributes:
        warnings: How often its reader had to skip or assume something, by description.
    """

    def __init__(self, stream: TextIO, path: Path) -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.stem = None if path == STANDARD_INPUT else path.stem
        self.warnings: Counter[str] = Counter()
        self._peeked: list[Line] = []
        self._unread = self._read_lines(stream)

    def __iter__(self) -> Iterator[Line]:
        return chain(self._peeked, self._unread)

    def peek(self) -> Iterator[str]:
        """The lines that are not blank, read only as far as the caller looks."""
        for index in count():
            if index == len(self._peeked):
                self._peeked.extend(islice(self._unread, 1))
            if index == len(self._peeked):
                return
            if self._peeked[index].text.strip():
                yield self._peeked[index].text

    def read(self) -> str:
        lines, length = [], 0
        for line in self:
            length += len(line.text)
            if length > MAX_RECORD_LENGTH:
                raise DataError(f"{self.name}: a file that is read whole may hold {MAX_RECORD_LENGTH:,} characters")
            lines.append(line.text)
        return "".join(lines)

    def where(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def error(self, line_number: int, cause: str) -> DataError:
        return DataError(f"{self.where(line_number)}: {cause}")

    def _read_lines(self, stream: TextIO) -> Iterator[Line]:
        for number, text in enumerate(iter(lambda: stream.readline(MAX_RECORD_LENGTH + 1), ""), start=1):
            if len(text) > MAX_RECORD_LENGTH:
                raise self.error(number, f"a line may hold {MAX_RECORD_LENGTH:,} characters")
            if "\0" in text or _UNDECODED_BYTE.search(text):
                raise self.error(number, "this is not UTF-8 text; save the file as UTF-8")
            yield Line(number, text)


@contextmanager
def open_text(path: Path) -> Iterator[TextFile]:
    """Open a file, or standard input for `-`. Its reader's warnings are logged at the end."""
    piped = path == STANDARD_INPUT
    target = sys.stdin.fileno() if piped else path
    with open(target, encoding="utf-8-sig", errors="surrogateescape", newline="", closefd=not piped) as stream:
        file = TextFile(stream, path)
        yield file
    log_warnings(file.name, file.warnings)


def log_warnings(name: str, warnings: Counter[str]) -> None:
    for description, times in warnings.items():
        if times:
            logger.warning("%s: %s: %d", name, description, times)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in front of the errors of code that does not know where its input came from."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
