"""From documents to a file, with a count of what its format cannot hold."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from ..processing.document import Document
from .atomic import atomic_write

WRITE_FORMATS = ("jsonl",)


def write_documents(
    documents: Iterable[Document], destination: str | os.PathLike[str] | TextIO, format: str = "jsonl"
) -> Counter[str]:
    """Write documents as they come, and count what the format could not hold."""
    if isinstance(destination, str | os.PathLike):
        with atomic_write(destination) as stream:
            return write_documents(documents, stream, format)
    destination.writelines(json.dumps(document.to_dict(), ensure_ascii=False) + "\n" for document in documents)
    return Counter()
