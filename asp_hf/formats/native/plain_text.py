"""Text without labels."""

import re
from collections.abc import Iterator

from ...processing.document import Document
from ..text_file import TextFile
from .inline import has_markup

_MARKUP = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+<(?:\?xml|!doctype|html)")
_TAGGED_ROW = re.compile(r"(?:[\s,;|/](?:O|[BI]-[A-Z]{2,}+)|\t(?:_|[A-Z]{3,}+))\s*+$")


def read_whole(file: TextFile) -> Iterator[Document]:
    """The file as one document, so that offsets index the file and pronouns can reach back across paragraphs."""
    if file.options.format is None:
        marked = sum(map(has_markup, file.sample))
        file.warnings["lines with markup such as [aspirin|drug], which only --format inline reads"] += marked
        file.warnings["files of XML or HTML, read as text with their markup"] += bool(_MARKUP.match(file.head))
        rows = sum(bool(_TAGGED_ROW.search(line)) for line in file.sample)
        if rows * 4 > len(file.sample) > 1:
            file.warnings["lines that end with a tag, read as text; for labels, say --format conll"] += rows
    text = file.read()
    if text and not text.isspace():
        yield Document(text, id=file.stem, source=file.name)


def read_lines(file: TextFile) -> Iterator[Document]:
    """A document for each line that is not blank, with the line's number as its id."""
    for number, line in file:
        if line.strip():
            yield Document(line.rstrip("\r\n"), id=str(number), source=file.where(number))
