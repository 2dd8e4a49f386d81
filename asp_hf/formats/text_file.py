"""Numbered lines of text, and errors that say where they happened."""

import io
import logging
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..processing.document import DataError, legible
from .compression import DAMAGE, compressor_for, plain_name

STANDARD_INPUT = Path("-")
MAX_RECORD_LENGTH = 100_000_000
"""The most characters in a line, or in a file that has to be read whole."""
SAMPLE_LINES = 2000
_SAMPLE_WIDTH = 5000
_SAMPLE_LENGTH = 5_000_000

# The "surrogateescape" handler turns each undecodable byte into one of these, which lets us name its line.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_JOINED_FILE = re.compile("\ufeff(?![ \t])")

logger = logging.getLogger(__name__)

FilePath = Path | zipfile.Path


@dataclass(frozen=True)
class Options:
    """What the user says about a source; `read_documents` gives the meanings."""

    format: str | None = None
    columns: str | None = None
    text_column: str | None = None
    encoding: str | None = None


class Line(NamedTuple):
    number: int
    text: str


class TextFile:
    """A stream that can be peeked into and then read once, as lines that keep their line breaks or as `binary`.

    Attributes:
        suffix: In lower case, and without that of any compression.
        head: The first bytes.
        warnings: How often its reader had to skip or assume something, by description.
    """

    def __init__(self, binary: "io.BufferedReader[Any]", path: FilePath, options: Options) -> None:
        self.binary, self.path, self.options = binary, path, options
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.stem = None if path == STANDARD_INPUT else plain_name(path.name).stem
        self.suffix = plain_name(path.name).suffix.lower()
        self.head = binary.peek()
        self.warnings: Counter[str] = Counter()
        self._peeked: list[Line] = []
        self._unread = self._read_lines()

    def __iter__(self) -> Iterator[Line]:
        """The lines, without the byte-order marks that remain where files were joined."""
        for line in chain(self._peeked, self._unread):
            yield Line(line.number, line.text[1:]) if _JOINED_FILE.match(line.text) else line

    def peek(self) -> Iterator[str]:
        """The lines that are not blank, read only as far as the caller looks."""
        for index in count():
            if index == len(self._peeked):
                self._peeked.extend(islice(self._unread, 1))
            if index == len(self._peeked):
                return
            if not self._peeked[index].text.isspace():
                yield self._peeked[index].text

    @cached_property
    def sample(self) -> list[str]:
        """The starts of the first lines that are not blank: enough to tell a layout, however long the lines are."""
        lines, length = [], 0
        for line in islice(self.peek(), SAMPLE_LINES):
            lines.append(line[:_SAMPLE_WIDTH])
            if (length := length + len(line)) > _SAMPLE_LENGTH:
                break
        return lines

    def read(self) -> str:
        lines, length = [], 0
        for line in chain(self._peeked, self._unread):
            length += len(line.text)
            if length > MAX_RECORD_LENGTH:
                raise DataError(f"{self.name}: a file that is read whole may hold {MAX_RECORD_LENGTH:,} characters")
            lines.append(line.text)
        return "".join(lines)

    def seekable(self) -> IO[bytes]:
        return self.binary if self.binary.seekable() else io.BytesIO(self.binary.read())

    def where(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def error(self, line_number: int, cause: str) -> DataError:
        return DataError(f"{self.where(line_number)}: {cause}")

    def _read_lines(self) -> Iterator[Line]:
        encoding = self.options.encoding or "UTF-8"
        refusal = f"this is not {encoding} text; name its encoding, as in --encoding cp1252 or --encoding utf-16"
        stream = io.TextIOWrapper(self.binary, encoding, errors="surrogateescape", newline="")
        for number in count(1):
            try:
                text = stream.readline(MAX_RECORD_LENGTH + 1)
            except UnicodeError:
                raise self.error(number, refusal) from None
            if len(text) > MAX_RECORD_LENGTH:
                raise self.error(number, f"a line may hold {MAX_RECORD_LENGTH:,} characters")
            if _UNDECODED_BYTE.search(text):
                raise self.error(number, refusal)
            if "\0" in text:
                raise self.error(number, f"{refusal}, or remove the NUL character from this line")
            if not (text := text.removeprefix("\ufeff") if number == 1 else text):
                return
            yield Line(number, text)


@contextmanager
def open_text(path: FilePath, options: Options) -> Iterator[TextFile]:
    """Open a file, which may be compressed, or standard input for `-`. Its reader's warnings are logged at the end."""
    compressor = compressor_for(path.name)
    damage = DAMAGE if compressor or isinstance(path, zipfile.Path) else ()
    with ExitStack() as stack:
        try:
            piped = path == STANDARD_INPUT
            stream: Any = stack.enter_context(
                io.FileIO(sys.stdin.fileno(), closefd=False) if piped else path.open("rb")
            )
            stream = stack.enter_context(compressor(stream, "rb")) if compressor else stream
            yield (file := TextFile(io.BufferedReader(stream), path, options))
        except damage as error:
            raise DataError(f"{path}: this cannot be unpacked: {error}") from None
    log_warnings(file.name, file.warnings)


def log_warnings(name: str, warnings: Counter[str]) -> None:
    for description, times in warnings.items():
        if times:
            logger.warning("%s: %s: %d", legible(name), description, times)


@contextmanager
def without_warnings() -> Iterator[None]:
    """For a source that is read more than once."""
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


@contextmanager
def located(where: str | None) -> Iterator[None]:
    """Put a place in front of the errors of code that does not know where its input came from."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{where}: {error}" if where else str(error)) from None
