"""PubTator: a line for the title, one for the abstract, and one for each annotation, all starting with an id."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...processing.document import Document
from ..offsets import Mark
from ..standoff import Standoff
from ..text_file import Line, TextFile

_ID = re.compile(r"[^|\t]*")
_TEXT = re.compile(r"[^\s|]+\|(?P<part>[ta])\|(?P<text>.*)")
_ENTITY = re.compile(r"[^\t]+\t(?P<start>\d{1,9})\t(?P<end>\d{1,9})\t(?P<quote>[^\t]*)\t(?P<type>[^\t]+)(?P<rest>.*)")
_RELATION = re.compile(r"[^\t]+\t[^\t\d][^\t]*\t")


def recognises(file: TextFile) -> bool:
    first = _TEXT.match(next(iter(file.sample), ""))
    return first is not None and first["part"] == "t"


def read(file: TextFile) -> Iterator[Document]:
    """The text is the title, a space and the abstract, which is what the offsets count."""
    for document_id, lines in groupby((line for line in file if line.text.strip()), _document_id):
        group: list[Line] = []
        for line in lines:
            if group and line.text.startswith(f"{document_id}|t|"):
                yield _read_document(file, document_id, group)
                group = []
            group.append(line)
        yield _read_document(file, document_id, group)


def _document_id(line: Line) -> str:
    match = _ID.match(line.text)
    assert match is not None
    return match[0]


def _read_document(file: TextFile, document_id: str, lines: list[Line]) -> Document:
    parts, marks = [], []
    for number, line in lines:
        if match := _TEXT.match(line.rstrip("\r\n")):
            parts.append(match["text"])
        elif not parts:
            raise file.error(number, "expected a title such as '71|t|Gout in men.' before the other lines of its id")
        elif match := _ENTITY.match(line.rstrip()):
            bounds = int(match["start"]), int(match["end"])
            marks.append(Mark([bounds], match["type"].strip(), quote=match["quote"], where=file.where(number)))
            file.warnings["concept ids skipped"] += bool(match["rest"])
        elif _RELATION.match(line):
            file.warnings["relations between concepts, which name no mentions, skipped"] += 1
        else:
            raise file.error(number, "expected an annotation such as '71<tab>0<tab>4<tab>Gout<tab>Disease'")
    # Editors add and remove blanks at the end of the title's line. The quotes tell which text was annotated.
    texts = (" ".join(part.rstrip() for part in parts), " ".join(parts))
    text = min(texts, key=lambda each: sum(mark.is_misquoted(each) for mark in marks)).rstrip(" ")
    return Standoff.of(text, marks, file.warnings).to_document(document_id, source=file.where(lines[0].number))
