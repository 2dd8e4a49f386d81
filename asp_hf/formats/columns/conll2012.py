"""CoNLL-2012: documents between `#begin document` and `#end document`, with coreference in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ...processing.document import Document
from ..splitting import split_into_words
from ..text_file import Line, TextFile
from ..tokenized import Tokenized, speaker_name
from .brackets import BracketMatcher, brackets_from_clusters
from .cells import as_cell, split_cells

HOLDS = frozenset({"ids", "clusters", "sentence breaks", "speakers"})
BEGIN = re.compile(r"#\s*begin document\b(?P<title>.*)")
_END = re.compile(r"#\s*end document\b")
_TITLE = re.compile(r"\((?P<name>.*)\);?(?:\s*part\s+(?P<part>\d{1,9}))?")
_ID = re.compile(r"(?P<name>.+)_(?P<part>0|[1-9]\d{0,2})")
_WORD_COLUMN = 3
_SPEAKER_COLUMN = 9
_NAME_COLUMN = 10
_FULL_WIDTH = 12


def recognises(file: TextFile) -> bool:
    return any(map(BEGIN.match, file.sample[:20]))


def read(file: TextFile) -> Iterator[Document]:
    """One document for each part, with an id such as `bc/cnn/00/cnn_0001_0`, as e2e-coref names them."""
    lines = iter(file)
    for number, line in lines:
        if begin := BEGIN.match(line):
            document = _read_body(file, list(_until_end(file, lines, number)))
            document.id = _document_id(begin["title"].strip()) or file.stem
            yield document.to_document_from(file.where(number))
        elif line.strip() and not line.startswith("#"):
            raise file.error(number, "this row is outside '#begin document' and '#end document'")


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    """The twelve columns of the full layout, with placeholders for syntax and word senses."""
    for number, document in enumerate(documents):
        name, part = _name_and_part(as_cell(document.id or f"document-{number}", lost))
        tokenized = split_into_words(document, lost)
        speakers = (as_cell(speaker or "-", lost) for speaker in tokenized.speakers)
        brackets = iter(brackets_from_clusters(tokenized.clusters, len(tokenized.words), lost))
        yield f"#begin document ({name}); part {part:03}\n"
        for sentence in tokenized.sentences:
            for index, word in enumerate(sentence):
                # A row that starts with # would read as a comment.
                start = [name.lstrip("#") or "-", str(part), str(index), as_cell(word, lost)]
                yield "\t".join([*start, "-", "*", "-", "-", "-", next(speakers), "*", next(brackets) or "-"]) + "\n"
            yield "\n"
        yield "#end document\n"


def _document_id(title: str) -> str:
    if match := _TITLE.fullmatch(title):
        return match["name"] if match["part"] is None else f"{match['name']}_{int(match['part'])}"
    return title


def _name_and_part(document_id: str) -> tuple[str, int]:
    match = _ID.fullmatch(document_id)
    return (match["name"], int(match["part"])) if match else (document_id, 0)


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
    for number, cells in _rows(file, lines):
        if not cells:
            document.sentences.append([])
            continue
        position = len(document.speakers)
        document.sentences[-1].append(_word(cells))
        document.speakers.append(speaker_name(cells[_SPEAKER_COLUMN]) if len(cells) >= _FULL_WIDTH else None)
        if len(cells) >= _FULL_WIDTH and cells[_NAME_COLUMN].startswith("("):
            file.warnings[f"named entities in column {_NAME_COLUMN + 1} skipped"] += 1
        if cells[-1] not in ("-", "_"):
            for bracket in matcher.parse(cells[-1], number):
                matcher.add(bracket, position, position + 1, number)
    document.clusters = list(matcher.finish().values())
    return document


def _rows(file: TextFile, lines: list[Line]) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows that end with their coreference cell, even where it is empty, as in LitBank.

    Rows may be wider than others, since OntoNotes gives each sentence a column for each of its predicates.
    """
    rows = [(number, split_cells(line) if line.strip() else []) for number, line in lines]
    bracketed = [len(cells) for _, cells in rows if cells and re.search(r"\(\w|\w\)", cells[-1])]
    width = min(bracketed or [len(cells) for _, cells in rows if cells], default=0)
    for number, cells in rows:
        if cells and len(cells) < min(width - 1, _FULL_WIDTH - 1):
            raise file.error(number, f"expected {width} columns as in the other rows, found {len(cells)}")
        yield number, [*cells, ""] if 0 < len(cells) < width else cells


def _word(cells: list[str]) -> str:
    """Besides the full layout there are `index word coreference`, and the scorer's `document coreference`."""
    return cells[min(_WORD_COLUMN, len(cells) - 2)]
