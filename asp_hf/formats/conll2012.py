"""CoNLL-2012: documents between `#begin document` and `#end document`, with coreference in the last column."""

import re
from collections.abc import Iterator

from ..processing.document import Document
from .brackets import BracketMatcher
from .column_layout import split_cells
from .text_file import Line, TextFile
from .tokenized import Tokenized

BEGIN = re.compile(r"#\s*begin document\b(?P<title>.*)")
_END = re.compile(r"#\s*end document\b")
_TITLE = re.compile(r"\((?P<name>.*)\);?(?:\s*part\s+(?P<part>\d+))?")
_ABSENT = ("", "-", "_")
_SPEAKER_COLUMN = 9
_FULL_WIDTH = 12


def read(file: TextFile) -> Iterator[Document]:
    """One document for each part, with an id such as `bc/cnn/00/cnn_0001_0`, as e2e-coref names them."""
    lines = iter(file)
    for number, line in lines:
        if begin := BEGIN.match(line):
            document = _read_body(file, list(_until_end(file, lines, number)))
            document.id = _document_id(begin["title"].strip()) or file.path.stem
            yield document.to_document(file.where(number))
        elif line.strip() and not line.startswith("#"):
            raise file.error(number, "this row is outside '#begin document' and '#end document'")


def _document_id(title: str) -> str:
    if match := _TITLE.fullmatch(title):
        return match["name"] if match["part"] is None else f"{match['name']}_{int(match['part'])}"
    return title


def _until_end(file: TextFile, lines: Iterator[Line], begin_number: int) -> Iterator[Line]:
    for line in lines:
        if _END.match(line.text):
            return
        if BEGIN.match(line.text):
            break
        if not line.text.startswith("#"):
            yield line
    raise file.error(begin_number, "this document has no '#end document'")


def _read_body(file: TextFile, lines: list[Line]) -> Tokenized:
    document = Tokenized(sentences=[[]])
    matcher = BracketMatcher(file)
    width = _width(lines)
    for number, line in lines:
        if not line.strip():
            document.sentences.append([])
            continue
        cells = split_cells(line)
        if len(cells) < min(width - 1, 4):
            raise file.error(number, f"expected {width} columns as in the other rows, found {len(cells)}")
        cells += [""] * (width - len(cells))
        position = len(document.speakers)
        document.sentences[-1].append(_word(cells))
        document.speakers.append(_speaker(cells))
        if cells[-1] not in _ABSENT:
            for bracket in matcher.parse(cells[-1], number):
                matcher.add(bracket, position, position + 1, number)
    document.clusters = list(matcher.finish().values())
    return document


def _width(lines: list[Line]) -> int:
    """The least width of a row, given that a row without brackets may leave its last cell empty, as LitBank does.

    In OntoNotes the width varies, since each sentence has a column for each of its predicates.
    """
    rows = [split_cells(line.text) for line in lines if line.text.strip()]
    bracketed = [len(row) for row in rows if re.search(r"\(\w|\w\)", row[-1])]
    return min(bracketed, default=0) or min(map(len, rows), default=0)


def _word(cells: list[str]) -> str:
    """Besides the full layout there are `index word coreference`, and the scorer's `document coreference`."""
    if len(cells) >= 5:
        return cells[3]
    return cells[-2] if len(cells) > 2 else cells[0]


def _speaker(cells: list[str]) -> str | None:
    if len(cells) >= _FULL_WIDTH and cells[_SPEAKER_COLUMN] not in _ABSENT:
        return cells[_SPEAKER_COLUMN]
    return None
