"""Ids that lead back to a document's file when several files are read as one source."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..processing.document import Document
from .compression import plain_name
from .text_file import FilePath

_PLACE_IN_FILE = re.compile(r", (?:line|row|record|sheet|document) .*")
_MOST_REMEMBERED = 200_000  # Ids that collide do so from a file's start, and memory must not grow with the corpus.


class FileName(NamedTuple):
    """`stem` is the id of a file that is one document: its relative name if another file has the same stem."""

    relative: str
    stem: str


def names_of(files: list[FilePath], root: Path) -> dict[str, FileName]:
    """By each file's path. A file that is read alone needs no name."""
    stems = {str(file): plain_name(file.name).stem for file in files if len(files) > 1}
    counts = Counter(stems.values())
    return {
        path: FileName(name := _relative(path, root), stem if counts[stem] == 1 else name)
        for path, stem in stems.items()
    }


def distinct_ids(documents: Iterable[Document], root: Path) -> Iterator[Document]:
    """An id that an earlier file has used gets the name of its own file in front, as in `feb.csv:7`."""
    file_of_id: dict[str, str] = {}
    for document in documents:
        if document.id is not None and document.source:
            file = _PLACE_IN_FILE.sub("", _relative(document.source, root))
            if len(file_of_id) < _MOST_REMEMBERED:
                file_of_id.setdefault(document.id, file)
            if file_of_id.get(document.id, file) != file:
                document.id = f"{file}:{document.id}"
        yield document


def _relative(path: str, root: Path) -> str:
    return path.removeprefix(str(root) if root.parts else "").replace("\\", "/").lstrip("/")
