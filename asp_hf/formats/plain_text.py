"""Text without labels."""

from collections.abc import Iterator

from ..processing.document import Document
from .text_file import TextFile


def read_whole(file: TextFile) -> Iterator[Document]:
    """The file as one document, so that offsets index the file and pronouns can reach back across paragraphs."""
    text = file.read()
    if text.strip():
        yield Document(text, id=file.stem, source=file.name)


def read_lines(file: TextFile) -> Iterator[Document]:
    """A document for each line that is not blank, with the line's number as its id."""
    for number, line in file:
        if line.strip():
            yield Document(line.rstrip("\r\n"), id=str(number), source=file.where(number))
