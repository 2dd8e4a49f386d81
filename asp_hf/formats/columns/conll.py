"""Tagged columns: one word a row and a blank row after each sentence, as in CoNLL-03."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile
from tempfile import TemporaryFile

from ...processing.document import DataError, Document
from ..limits import Size
from ..splitting import split_into_words
from ..tags import is_tag, tags_from_spans
from ..text_file import TextFile, located
from ..tokenized import Tokenized, WordSpan
from .cells import Origin, Row, as_cell, first_rows, split_cells
from .layout import DOCUMENT_START, Layout, Sample

SUFFIXES = (".conll", ".iob", ".iob2", ".bio")
HOLDS = frozenset({"entities", "sentence breaks"})
NEW_DOCUMENT = re.compile(r"# *+newdoc(?: ++id *+= *+(?P<id>.*\S)?)?\s*+$")
_DECLARATION = "# columns = "
_QUOTED = re.compile(r'"(?:[^"]|"")++"')


@dataclass
class _Sentence:
    number: int
    rows: list[list[str]] = field(default_factory=list)


@dataclass
class _DocumentStart:
    number: int
    id: str | None = None


def recognises(file: TextFile) -> bool:
    if file.sample and file.sample[0].startswith((DOCUMENT_START, f"{_DECLARATION}word,")):
        return "," not in file.sample[0].removeprefix(DOCUMENT_START)[:1]
    sample = Sample(list(_split_lines(enumerate(file.sample), file.sample)))
    # `Ana, B-PER` and `"Ana"," B-PER"` have a space, but their separator is the comma.
    rows = zip(*sample.columns, strict=True)
    is_delimited = all(row[0].endswith((",", ";")) or re.search('"[,;]"', " ".join(row)) for row in rows)
    return sample.looks_tagged(1 if file.suffix == ".tsv" else 2) and not is_delimited


def read(file: TextFile) -> Iterator[Document]:
    return read_rows(_split_lines(file, file.sample), Origin(file.name, "line", file.options, file.warnings))


def read_rows(rows: Iterator[Row], origin: Origin) -> Iterator[Document]:
    """One document for each `-DOCSTART-` or `# newdoc`; sentences that follow neither are documents of their own."""
    first = first_rows(rows)
    if not any(row.cells for row in first):
        return
    sample, spec = Sample(first), origin.options.columns
    if spec is None and first[0].text.startswith(f"{_DECLARATION}word,"):
        spec = first[0].text.removeprefix(_DECLARATION).strip()
    if sample.is_only_header:
        return
    with located(origin.name):
        layout = sample.infer_layout(origin.warnings) if spec is None else sample.name_layout(spec)
    size = Size()
    items = _split_sentences(_checked(_measured(chain(first, rows), size, origin), layout, origin), layout)
    for start, sentences in _group_sentences(items):
        size.restart()
        yield _tokenized(sentences, layout, start.id).to_document_from(origin.where(start.number))


def write(documents: Iterable[Document], lost: Counter[str]) -> Iterator[str]:
    """Tab-separated IOB2, with a column of tags for each level of nesting."""
    # Every row needs the same width, which is known only at the end, so the rows wait on disk.
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        width, has_chunks = 0, False
        for row in _rows(documents, lost):
            width, has_chunks = max(width, len(row)), has_chunks or "B-NP" in row[1:]
            spool.write("\t".join(row) + "\n")
        if has_chunks and width > 2:
            # Readers, ours too, take a column of noun phrases for syntax.
            yield f"{_DECLARATION}word{',ner' * (width - 1)}\n"
        spool.seek(0)
        for line in spool:
            missing = width - 1 - line.count("\t") if "\t" in line else 0
            yield line[:-1] + "\tO" * missing + "\n"


def _split_lines(lines: Iterable[tuple[int, str]], sample: list[str]) -> Iterator[Row]:
    """A spreadsheet puts quotes around some cells. Unlike a corpus, it leaves no quote bare."""
    cells = (cell for line in sample if '"' in line and not line.startswith("# ") for cell in split_cells(line))
    is_from_spreadsheet = all(_QUOTED.fullmatch(cell) for cell in cells if '"' in cell)
    width = _width_with_empty_cells(sample)
    for number, line in lines:
        row = Row(number, split_cells(line) if line.strip() else [], line)
        if row.cells and "\t" in line and not line.startswith("# "):
            row.cells.extend([""] * (width - len(row.cells)))
        yield row._replace(cells=_unquoted(row.cells)) if is_from_spreadsheet and '"' in line and "\t" in line else row


def _width_with_empty_cells(sample: list[str]) -> int:
    """How many cells the rows have if their last may be empty: as many as a header, or as all rows have tabs for."""
    lines = [line for line in sample if "\t" in line.strip() and not line.startswith(("#", DOCUMENT_START))]
    rows = list(map(split_cells, lines))
    if len({line.count("\t") for line in lines}) == 1:
        return max(map(len, rows))
    above_tags = list(takewhile(lambda cells: not any(map(is_tag, cells)), rows))
    return len(rows[0]) if len(above_tags) == 1 < len(rows) else 0


def _measured(rows: Iterable[Row], size: Size, origin: Origin) -> Iterator[Row]:
    for row in rows:
        try:
            size.add(len(row.text), bool(row.cells))
        except DataError as error:
            raise origin.error(row.number, str(error)) from None
        yield row


def _unquoted(cells: list[str]) -> list[str]:
    """Quotes around a plain word are part of it, unless other cells of its row have them too."""
    quoted = {cell for cell in cells if _QUOTED.fullmatch(cell)}
    return [
        cell[1:-1].replace('""', '"').strip(" ")
        if cell in quoted and (len(quoted) > 1 or re.search('[",;]', cell[1:-1]))
        else cell
        for cell in cells
    ]


def _checked(rows: Iterable[Row], layout: Layout, origin: Origin) -> Iterator[Row | _DocumentStart]:
    """Blank rows, markers and rows of words, without the header, what stands above it, and comments."""
    header, in_sentence = layout.header, False
    for row in rows:
        if match := NEW_DOCUMENT.match(row.text):
            yield _DocumentStart(row.number, match["id"])
        elif row.text.startswith(DOCUMENT_START):
            yield _DocumentStart(row.number)
        elif not row.cells or (header and (row.number < header.number or row.cells == header.cells)):
            yield Row(row.number, [])
        elif not (fault := layout.fault_in(row.cells)):
            in_sentence = True
            yield row
            continue
        elif _is_comment(row.text) and not (in_sentence and len(row.cells) == layout.width):
            continue
        else:
            raise origin.error(row.number, fault)
        in_sentence = False


def _is_comment(line: str) -> bool:
    """Asked only of lines that are not rows, since words such as `#hashtag` start the same way."""
    return line.startswith("# ") or (line.startswith("#") and "\t" not in line.rstrip())


def _split_sentences(items: Iterable[Row | _DocumentStart], layout: Layout) -> Iterator[_Sentence | _DocumentStart]:
    """A number may stand on the first row only."""
    sentence, sentence_name, document_name = None, "", ""
    for item in items:
        start = item if isinstance(item, _DocumentStart) else None
        cells = [] if isinstance(item, _DocumentStart) else item.cells
        if cells and layout.document is not None and cells[layout.document] not in ("", document_name):
            start = _DocumentStart(item.number, document_name := cells[layout.document])
        if cells:
            name = layout.sentence_of(cells) or sentence_name
            is_break, sentence_name = name != sentence_name or layout.starts_sentence(cells), name
        else:
            is_break = not layout.names_sentences
        if sentence and (start or is_break):
            yield sentence
            sentence = None
        if start:
            yield start
        if cells:
            sentence = sentence or _Sentence(item.number)
            sentence.rows.append(cells)
    if sentence:
        yield sentence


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
            yield _DocumentStart(item.number), [item]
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
