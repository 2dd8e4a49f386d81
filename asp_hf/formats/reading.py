"""From a source to documents: find the files, recognise each one's format and hand it to its reader."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..processing.document import Document
from . import conll, conll2012, conllu, dygie, jsonl, spert
from .records import read_records
from .text_file import open_text

READ_FORMATS = ("jsonl", "spert", "dygie", "conll", "conll2012", "conllu")


def read_documents(
    source: str | os.PathLike[str], *, format: str | None = None, columns: str | None = None
) -> Iterator[Document]:
    """Read a file or a folder."""
    path = Path(source)
    if path.is_dir():
        for child in sorted(path.iterdir()):
            yield from read_documents(child, format=format, columns=columns)
        return
    with open_text(path) as file:
        first = next(file.peek(), "")
        if first.lstrip().startswith(("{", "[{")) or first.strip() == "[":
            for record in read_records(file):
                keys = record.fields
                yield (jsonl if "text" in keys else spert if "tokens" in keys else dygie).parse(record)
        elif conll2012.BEGIN.match(first):
            yield from conll2012.read(file)
        elif path.suffix == ".conllu":
            yield from conllu.read(file)
        else:
            yield from conll.read(file, columns)
