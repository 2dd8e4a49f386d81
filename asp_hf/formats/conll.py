"""Tagged columns: one word a line and a blank line after each sentence, as in CoNLL-03."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..processing.document import DataError, Document
from .column_layout import DOCUMENT_START, Layer, Layout, infer_layout, name_layout, sample_columns, split_cells
from .tags import spans_from_tags
from .text_file import TextFile, located
from .tokenized import Tokenized, WordSpan

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(?P<id>.*\S))?")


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
        yield _tokenized(sentences, layout, start.id).to_document(file.where(start.line_number))


def _find_layout(file: TextFile, columns: str | None) -> Layout:
    sample = sample_columns(file.peek())
    with located(file.name):
        layout = infer_layout(sample) if columns is None else name_layout(sample, columns)
        if layout is None:
            raise DataError("no column holds tags such as O or B-PER; name the columns, as in --columns word,pos")
    return layout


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
        elif not _is_comment(line):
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
        spans = [span for layer in layout.layers for span in _decode(layer, sentence.rows)]
        spans.sort(key=lambda span: span.start)
        document.entities += [WordSpan(offset + start, offset + end, label) for start, end, label in spans]
        offset += len(sentence.rows)
    return document


def _decode(layer: Layer, rows: list[list[str]]) -> list[WordSpan]:
    cells = [row[layer.column] for row in rows]
    if layer.tagged:
        spans = spans_from_tags(cells)
    else:
        spans = [WordSpan(index, index + 1, cell) for index, cell in enumerate(cells) if cell not in ("_", "")]
    return [span._replace(type=f"{layer.prefix}{span.type}") for span in spans]
