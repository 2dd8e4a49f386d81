"""What the readers of this folder share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...processing.document import DataError, Document
from ..compression import plain_name
from ..limits import MOST_CHARACTERS
from ..text_file import TextFile

TEXT_SUFFIXES = (".txt", ".text", ".md")
"""Whatever such a file looks like, it is not taken for a page or a mail, so that offsets index the file."""
PARAGRAPH_BREAK = "\n\n"


@contextmanager
def reading(file: TextFile, kind: str) -> Iterator[None]:
    """Give a library's failure the name of the file."""
    try:
        yield
    except DataError:
        raise
    except ImportError:
        raise DataError(f"{file.name}: reading this {kind} needs an extra: pip install 'asp-hf[documents]'") from None
    except Exception as error:  # A damaged file fails with whatever error its parser has.
        raise DataError(f"{file.name}: this is not a readable {kind}: {error}") from error


def check_length(file: TextFile, length: int) -> None:
    if length > MOST_CHARACTERS:
        raise DataError(f"{file.name}: a document may hold {MOST_CHARACTERS:,} characters, with any markup")


def document_of(file: TextFile, text: str, **layers: Any) -> Document:
    """The id is the file's name with its suffix, unless the reader of its folder has given it a longer one."""
    if not text.strip():
        raise DataError(f"{file.name}: this has no text; if it is a scan or a picture, put it through OCR first")
    name = plain_name(file.path.name)
    return Document(text, id=name.name if file.stem == name.stem else file.stem, source=file.name, **layers)
