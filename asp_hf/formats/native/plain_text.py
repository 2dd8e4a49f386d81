"""Text without labels."""

import re
from collections.abc import Iterator

from ...processing.document import DataError, Document
from ..records import RowNumber
from ..text_file import TextFile
from .inline import has_markup

_MARKUP = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+<(?:\?xml|!doctype|html)")
_TAGGED_ROW = re.compile(r"(?:[\s,;|/](?:O|[BI]-[A-Z]{2,}+)|\t(?:_|[A-Z]{3,}+))\s*+$")


def read_whole(file: TextFile) -> Iterator[Document]:
    """The file as one document, so that offsets index the file and pronouns can reach back across paragraphs."""
    if file.options.format is None:
        _check_is_prose(file)
    text = file.read()
    if text and not text.isspace():
        yield Document(text, id=file.stem, source=file.name)


def read_lines(file: TextFile) -> Iterator[Document]:
    """A document for each line that is not blank, with the line's number as its id."""
    for number, line in file:
        if line.strip():
            yield Document(line.rstrip("\r\n"), id=RowNumber(number), source=file.where(number))


def _check_is_prose(file: TextFile) -> None:
    """No format has recognised the file. Its markup or tags would pass for words."""
    as_text = "say --format text to read it as it is"
    if _MARKUP.match(file.head):
        raise DataError(f"{file.name}: this is XML or HTML of a kind that cannot be read; {as_text}")
    if sum(bool(_TAGGED_ROW.search(line)) for line in file.sample) > max(1, len(file.sample) / 4):
        raise DataError(f"{file.name}: many lines end with a tag; say --format conll to read the tags, or {as_text}")
    marked = sum(map(has_markup, file.sample))
    if marked and file.options.purpose == "gold":
        raise DataError(f"{file.name}: it has markup such as [aspirin|drug]; say --format inline, or {as_text}")
    file.warnings["lines with markup such as [aspirin|drug], which only --format inline reads"] += marked
