"""Tagged columns: one word a line and a blank line after each sentence, as in CoNLL-03."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from tempfile import TemporaryFile

from ..processing.document import Document
from .cells import as_cell, split_cells
from .column_layout import DOCUMENT_START, Layout, infer_layout, name_layout, sample_columns
from .splitting import split_into_words
from .tags import tags_from_spans
from .text_file import TextFile, located
from .tokenized import Tokenized, WordSpan

HOLDS = frozenset({"entities", "sentence breaks"})
NEW_DOCUMENT = re.compile(r"# *newdoc(?: +id *= *(?P<id>.*\S))?\s*$")


@dataclass
class _Sentence:
    line_number: int
    rows: list[list[str]] = field(default_factory=list)


@dataclass
class _DocumentStart:
    line_number: int
    id: str | None = None


def read(file: TextFile, columns: str | None = None) -> Iterator[Document]:
    """One document for each `-DOCSTART-` or `# newdoc`; sentences that follow neither are documents of their own."""
    if not any(file.peek()):
        return
    layout = _find_layout(file, columns)
    for start, sentences in _group_sentences(_parse_lines(file, layout)):
        yield _tokenized(sentences, layout, start.id).to_document_from(file.where(start.line_number))


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    """Tab-separated IOB2, with a column of tags for each level of nesting."""
    # Every row needs the same width, which is known only at the end, so the rows wait on disk.
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        width = 0
        for row in _rows(documents, lost):
            width = max(width, len(row))
            spool.write("\t".join(row) + "\n")
        spool.seek(0)
        for line in spool:
            missing = width - 1 - line.count("\t") if "\t" in line else 0
            yield line[:-1] + "\tO" * missing + "\n"


def _find_layout(file: TextFile, columns: str | None) -> Layout:
    sample = sample_columns(file.peek())
    with located(file.name):
        return infer_layout(sample) if columns is None else name_layout(sample, columns)


def _parse_lines(file: TextFile, layout: Layout) -> Iterator[_Sentence | _DocumentStart]:
    sentence = None
    for number, line in file:
        new_document = NEW_DOCUMENT.match(line)
        starts_document = new_document or line.startswith(DOCUMENT_START)
        if starts_document or not line.strip():
            if sentence:
                yield sentence
            if starts_document:
                yield _DocumentStart(number, new_document["id"] if new_document else None)
            sentence = None
        elif not (fault := layout.fault_in(cells := split_cells(line))):
            sentence = sentence or _Sentence(number)
            sentence.rows.append(cells)
        elif not _is_comment(line) or (sentence and len(cells) == layout.width):
            raise file.error(number, fault)
    if sentence:
        yield sentence


def _is_comment(line: str) -> bool:
    """Asked only of lines that are not rows, since words such as `#hashtag` start the same way."""
    return line.startswith("# ") or (line.startswith("#") and "\t" not in line.rstrip())


def _group_sentences(items: Iterator[_Sentence | _DocumentStart]) -> Iterator[tuple[_DocumentStart, list[_Sentence]]]:
    start = None
    sentences: list[_Sentence] = []
    for item in items:
        if isinstance(item, _DocumentStart):
            if start and sentences:
                yield start, sentences
            start, sentences = item, []
        elif start:
            sentences.append(item)
        else:
            yield _DocumentStart(item.line_number), [item]
    if start and sentences:
        yield start, sentences


def _tokenized(sentences: list[_Sentence], layout: Layout, document_id: str | None) -> Tokenized:
    document = Tokenized(id=document_id)
    offset = 0
    for sentence in sentences:
        document.sentences.append([row[layout.word] for row in sentence.rows])
        spans = [span for layer in layout.layers for span in layer.decode(sentence.rows)]
        spans.sort(key=lambda span: span.start)
        document.entities += [WordSpan(offset + start, offset + end, label) for start, end, label in spans]
        offset += len(sentence.rows)
    return document


def _rows(documents: Iterable[Document], lost: Counter[str]) -> Iterator[list[str]]:
    # Until the first marker each sentence reads as a document, so a corpus of single sentences needs none.
    marking = False
    for document in documents:
        tokenized = split_into_words(document, lost)
        lost["documents without words"] += not tokenized.sentences
        lost["entities without a type"] += sum(not entity.type for entity in tokenized.entities)
        marking = marking or len(tokenized.sentences) > 1
        if marking and tokenized.sentences:
            yield from ([DOCUMENT_START, "O"], [])
        entities = [entity._replace(type=as_cell(entity.type, lost)) for entity in tokenized.entities if entity.type]
        tags = zip(*tags_from_spans(entities, len(tokenized.words)), strict=True)
        for sentence in tokenized.sentences:
            yield from ([as_cell(word, lost), *next(tags)] for word in sentence)
            yield []
