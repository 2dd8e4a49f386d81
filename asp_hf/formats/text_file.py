"""Numbered lines of text, and errors that say where they happened."""

import io
import logging
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..processing.document import DataError, legible
from .compression import DAMAGE, MAGIC_NUMBERS, compressor_for, plain_name
from .doubts import Purpose, Warnings
from .limits import MOST_CHARACTERS, Size
from .skipping import skippable

STANDARD_INPUT = Path("-")
SAMPLE_LINES = 2000
_SAMPLE_WIDTH = 5000
_SAMPLE_LENGTH = 5_000_000
_MOST_PEEKED_LINES = 50_000
_CHUNK = 2**20

# The "surrogateescape" handler turns each undecodable byte into one of these, which lets us name its line.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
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
    purpose: Purpose | None = None


class Line(NamedTuple):
    number: int
    text: str


class TextFile:
    """A stream that can be peeked into and then read once, as lines that keep their line breaks or as `binary`.

    Attributes:
        suffix: In lower case, and without that of any compression.
        head: The first bytes.
        size: What the lines since the last document add up to.
    """

    def __init__(self, binary: "io.BufferedReader[Any]", path: FilePath, options: Options) -> None:
        self.binary, self.path, self.options = binary, path, options
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.stem = None if path == STANDARD_INPUT else plain_name(path.name).stem
        self.suffix = plain_name(path.name).suffix.lower()
        self.head = binary.peek()
        self.warnings, self.size = Warnings(options.purpose), Size()
        self._peeked: list[Line] = []
        self._unread = self._read_lines()

    def __iter__(self) -> Iterator[Line]:
        """The lines, without the byte-order marks that remain where files were joined."""
        for line in chain(self._peeked, self._unread):
            try:
                self.size.add(len(line.text))
            except DataError as error:
                raise self.error(line.number, str(error)) from None
            yield Line(line.number, line.text[1:]) if _JOINED_FILE.match(line.text) else line

    def peek(self) -> Iterator[str]:
        """The lines that are not blank, read only as far as the caller looks."""
        length = 0
        for index in range(_MOST_PEEKED_LINES):
            if index == len(self._peeked) and length <= MOST_CHARACTERS:
                self._peeked.extend(islice(self._unread, 1))
            if index == len(self._peeked):
                return
            length += len(self._peeked[index].text)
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
        parts = [line.text for line in self._peeked]
        length, number = sum(map(len, parts)), len(parts) + 1
        while length <= MOST_CHARACTERS and (part := self._decode(self._stream.read, _CHUNK, number)):
            parts.append(self._checked(part, number))
            length, number = length + len(part), number + part.count("\n")
        if length > MOST_CHARACTERS:
            raise DataError(f"{self.name}: a file that is read whole may hold {MOST_CHARACTERS:,} characters")
        return "".join(parts).removeprefix("\ufeff")

    def seekable(self) -> IO[bytes]:
        return self.binary if self.binary.seekable() else io.BytesIO(self.binary.read())

    def where(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def error(self, line_number: int, cause: str) -> DataError:
        return DataError(f"{self.where(line_number)}: {cause}")

    @cached_property
    def _stream(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.binary, self.options.encoding or "utf-8", errors="surrogateescape", newline="")

    def _read_lines(self) -> Iterator[Line]:
        has_a_record_a_line = self.suffix in (".jsonl", ".ndjson") or self.options.format == "lines"
        for number in count(1):
            text = self._decode(self._stream.readline, MOST_CHARACTERS + 1, number)
            if len(text) > MOST_CHARACTERS:
                raise self.error(number, f"a line may hold {MOST_CHARACTERS:,} characters")
            if not (text := text.removeprefix("\ufeff") if number == 1 else text):
                return
            with skippable() if has_a_record_a_line else nullcontext():
                yield Line(number, self._checked(text, number))

    def _decode(self, read: Callable[[int], str], size: int, first_line: int) -> str:
        try:
            return read(size)
        except UnicodeError:
            raise self._not_text(first_line) from None

    def _checked(self, text: str, first_line: int) -> str:
        if fault := _NOT_TEXT.search(text):
            remedy = ", or remove the NUL character from this line" if fault[0] == "\0" else ""
            raise self._not_text(first_line + text.count("\n", 0, fault.start()), remedy)
        return text

    def _not_text(self, number: int, remedy: str = "") -> DataError:
        if suffix := next((suffix for magic, suffix in MAGIC_NUMBERS.items() if self.head.startswith(magic)), None):
            return DataError(f"{self.name}: this is compressed; unpack it, or give a file whose name ends in {suffix}")
        cause = f"this is not {self.options.encoding or 'UTF-8'} text"
        return self.error(number, f"{cause}; name its encoding, as in --encoding cp1252 or --encoding utf-16{remedy}")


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
            file = TextFile(io.BufferedReader(stream), path, options)
            with logged(file.name, file.warnings):
                yield file
        except damage as error:
            raise DataError(f"{path}: this cannot be unpacked: {error}") from None


@contextmanager
def logged(name: str, warnings: Counter[str]) -> Iterator[None]:
    """Log the warnings when the reading ends, even if its caller stops early."""
    try:
        yield
    except GeneratorExit:
        log_warnings(name, warnings)
        raise
    log_warnings(name, warnings)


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
