"""Which column of a tagged file holds what: as the user or a header names them, or as its first rows suggest."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile

from ...processing.document import DataError
from ..records import is_label_name
from ..tags import is_tag
from .cells import Row, column_names
from .layer import Column, Layer, Scheme, holds_chunks, is_capitals, is_evidently_tags

DOCUMENT_START = "-DOCSTART-"
_WORD_NAMES = ("word", "token", "form", "words", "tokens", "text")
_TAG_NAME = re.compile(r"(?:(?:ner?|bio|iob2?|entity|gold) )?(?:tag|label|type)s?|ner?|bio|iob2?|entity|class")
_SENTENCE_NAME = re.compile(r"sent(?:ence)?(?: ?(?:id|idx|index|no|nr|num|number))?")
_DOCUMENT_NAME = re.compile(r"doc(?:ument)?(?: ?(?:id|idx|index|no|nr|num|number|name))?")
_PLACE = re.compile(r"(?P<sentence>[^\W_]{0,9}\d{1,9})[-._:]\d{1,9}")
_WIDEST_HEADER = 40
_PLAIN_NAME = re.compile(r"[^\W\d_]{3,}+(?: [^\W\d_]++)*+")
_PLACEHOLDERS = {"", "_", "-"}


@dataclass(frozen=True)
class Layout:
    """The places of the columns.

    Attributes:
        sentence: The column that numbers the sentences, if any does; `document` likewise.
        restart: A column that counts the words of each sentence, and its first number.
    """

    width: int
    word: int
    layers: list[Layer]
    sentence: int | None = None
    document: int | None = None
    restart: tuple[int, str] | None = None
    header: Row | None = None

    def fault_in(self, cells: Sequence[str]) -> str | None:
        """Why these cells are not a row, if they are not."""
        if len(cells) != self.width:
            return f"expected {self.width} columns as in the other rows, found {len(cells)}"
        return next(filter(None, (layer.fault_in(cells) for layer in self.layers)), None)

    @cached_property
    def names_sentences(self) -> bool:
        """Whether the header says which column numbers the sentences, so that blank rows need not."""
        return self.header is not None and any(map(_SENTENCE_NAME.fullmatch, column_names(self.header.cells)))

    def starts_sentence(self, cells: Sequence[str]) -> bool:
        return self.restart is not None and cells[self.restart[0]] == self.restart[1]

    def sentence_of(self, cells: Sequence[str]) -> str:
        """Empty where the row does not say. Without a header, `3-1` is the first word of sentence 3."""
        cell = "" if self.sentence is None else cells[self.sentence]
        return place["sentence"] if not self.header and (place := _PLACE.fullmatch(cell)) else cell


class Sample:
    """The first rows as a header and columns, without possible comments and rows of unusual width. Prose has none."""

    def __init__(self, rows: Sequence[Row]) -> None:
        rows = [row for row in rows if row.cells and not row.text.startswith(DOCUMENT_START)]
        body = [row for row in rows if not row.cells[0].startswith("#") or is_tag(row.cells[-1])]
        widths = Counter(len(row.cells) for row in body)
        width = max(widths, key=widths.__getitem__, default=0)
        self._may_be_prose = width > 2 and not any("\t" in row.text for row in body)
        named = _find_header([row for row in rows[:20] if len(row.cells) == width])
        self.header = named or _guess_header([row for row in body if len(row.cells) == width], self._may_be_prose)
        self._is_header_guessed = self.header is not named
        self.names = column_names(self.header.cells) if self.header else []
        body = [row for row in body if not self.header or row.number > self.header.number]
        usual = [row.cells for row in body if len(row.cells) == width]
        self.columns: list[Column] = list(zip(*usual, strict=True)) if len(usual) * 2 >= len(body) else []
        self.is_only_header = bool(self.header) and not body

    def looks_tagged(self, least_rows: int = 2) -> bool:
        """Unless a file's name says that it is a table, one row proves nothing: it may be "The U-boat sank"."""
        if len(self.columns) < 2:
            return False
        word, has_labels = self._named_word(), any(is_evidently_tags(each, self._may_be_prose) for each in self.columns)
        if word is not None and self.names[word] != "text" and not self._may_be_prose:
            return _holds_single_words(self.columns[word]) and (has_labels or bool(self._named_layers()))
        has_rows = bool(self.header) or len(self.columns[0]) >= least_rows
        return has_rows and has_labels and not any(map(_holds_texts, self.columns))

    def infer_layout(self, warnings: Counter[str]) -> Layout:
        """The word and every column of entity tags. Phrase chunks count only where there is nothing else."""
        word = self._named_word()
        layers = [Layer.of(index, column) for index, column in enumerate(self.columns) if index != word]
        tagged = [layer for layer in layers if layer.scheme is not Scheme.WORDS]
        tagged = [layer for layer in tagged if layer.column or word is not None] or tagged or self._named_layers()
        if not tagged or len(tagged) == len(self.columns):
            raise DataError(
                "expected a word and then tags such as B-PER; for another layout name the columns, as in "
                "--columns word,pos, and for a table of texts say --format csv"
            )
        chosen = [layer for layer in tagged if not holds_chunks(self.columns[layer.column])] or tagged
        if word is None:
            word = self._guess_word({layer.column for layer in tagged})
        used = {word, *(layer.column for layer in chosen)}
        self._report_unread([layer for layer in layers if layer.column not in used], warnings)
        warnings["first rows taken for a header"] += self._is_header_guessed
        return self._with_numbering(Layout(len(self.columns), word, chosen, header=self.header))

    def name_layout(self, spec: str) -> Layout:
        """The layout that a list such as `word,_,ner` describes. Columns after the last name are skipped."""
        names = [name.strip() for name in spec.split(",")]
        if names.count("word") != 1 or "" in names:
            raise DataError(f"the columns {spec!r} must be names, one of them 'word', as in 'word,_,ner'")
        if len(names) > len(self.columns):
            raise DataError(f"{spec!r} names {len(names)} columns, but the rows do not have that many")
        sentence = names.index("sentence") if "sentence" in names else None
        if sentence is not None and is_evidently_tags(self.columns[sentence], may_be_prose=False):
            sentence = None
        labelled = {index: name for index, name in enumerate(names) if name not in ("word", "_") and index != sentence}
        several = len(set(labelled.values())) > 1
        layers = [
            Layer.of(index, self.columns[index], f"{name}:" if several else "") for index, name in labelled.items()
        ]
        if sentence is None:
            sentence = self._column_named(_SENTENCE_NAME)
        return Layout(len(self.columns), names.index("word"), layers, sentence, header=self.header)

    def _named_word(self) -> int | None:
        return next((self.names.index(name) for name in _WORD_NAMES if name in self.names), None)

    def _column_named(self, pattern: re.Pattern[str]) -> int | None:
        return next((index for index, name in enumerate(self.names) if pattern.fullmatch(name)), None)

    def _named_layers(self) -> list[Layer]:
        """Under a name such as `tag`, types without prefixes need only some mark of the words outside them."""
        named = (index for index, name in enumerate(self.names) if self.columns and _TAG_NAME.fullmatch(name))
        marked = (index for index in named if {"O", *_PLACEHOLDERS} & set(self.columns[index]))
        return [Layer(index, Scheme.BARE, allows_blanks=True) for index in marked]

    def _guess_word(self, tagged: set[int]) -> int:
        """The first column that holds neither tags nor ids."""
        others = [index for index in range(len(self.columns)) if index not in tagged]
        candidates = [index for index in others if index < min(tagged)] or others
        for index, following in pairwise(candidates):
            column, after = self.columns[index], self.columns[following]
            is_numbering = _counts_words(column) or (_has_digits(column) and _numbers_sentences(column))
            if is_numbering or (_repeats(column) and _has_digits(after)):
                continue
            if _has_digits(column) or (_repeats(column) and not _repeats(after)):
                first, second = (self._spec(word, tagged) for word in (index, following))
                raise DataError(
                    f"column {index + 1} may hold words or ids; say --columns {first} or --columns {second}"
                )
            return index
        return candidates[-1]

    def _with_numbering(self, layout: Layout) -> Layout:
        """Add the columns that number documents, sentences and words."""
        document = self._column_named(_DOCUMENT_NAME)
        taken = {document, *(layer.column for layer in layout.layers)}
        before = [index for index in reversed(range(layout.word)) if index not in taken]
        grouping = (index for index in before if _numbers_sentences(self.columns[index]))
        if (sentence := self._column_named(_SENTENCE_NAME)) is None:
            sentence = next(grouping, None)
        before = [index for index in before if index != sentence]
        counters = (
            index for index in before if _counts_words(self.columns[index]) and not _repeats(self.columns[index])
        )
        restart = next(
            ((index, self.columns[index][0]) for index in counters if self.columns[index][0] in ("0", "1")), None
        )
        return replace(layout, sentence=sentence, document=document, restart=restart)

    def _spec(self, word: int, tagged: set[int]) -> str:
        places = range(len(self.columns))
        return ",".join("word" if index == word else "ner" if index in tagged else "_" for index in places)

    def _report_unread(self, unread: list[Layer], warnings: Counter[str]) -> None:
        """Chunks after parts of speech, as in CoNLL-03, are syntax and no surprise."""
        has_syntax = any(layer.scheme is Scheme.WORDS for layer in unread)
        for layer in unread:
            column = self.columns[layer.column]
            labels = set(column) - _PLACEHOLDERS
            is_sparse = sum(cell in _PLACEHOLDERS for cell in column) * 2 >= len(column) and any(
                map(str.isupper, labels)
            )
            is_chunks = layer.scheme is not Scheme.WORDS and not has_syntax
            if is_chunks or is_sparse or (self.names and is_label_name(self.names[layer.column])):
                warnings[f"columns that may hold labels skipped (column {layer.column + 1}; see --columns)"] += 1


def _find_header(rows: list[Row]) -> Row | None:
    """A row before any tags that names the words and their tags, or one of them above tags with prefixes."""
    above = list(takewhile(lambda row: not any(map(is_tag, row.cells)), rows))
    has_prefixes = any(is_tag(cell) and cell != "O" for row in rows[len(above) :] for cell in row.cells)
    for row in above:
        names = column_names(row.cells) if 1 < len(row.cells) <= _WIDEST_HEADER else []
        found = [any(name in _WORD_NAMES for name in names), any(map(_TAG_NAME.fullmatch, names))]
        if not row.text.startswith("# ") and (all(found) or (any(found) and has_prefixes)):
            return row
    return None


def _guess_header(rows: list[Row], may_be_prose: bool) -> Row | None:
    """Under other names, as in another language: the first row, if it has a plain word where the others have tags."""
    if may_be_prose or len(rows) < 3 or any(map(is_tag, rows[0].cells)):
        return None
    for name, *column in zip(*(row.cells for row in rows), strict=True):
        is_plain = _PLAIN_NAME.fullmatch(name) and not name.isupper() and name not in column
        labels = set(column) - {"O"}
        if is_plain and is_evidently_tags(column, False) and all(is_tag(x) or is_capitals(x) for x in labels):
            return rows[0]
    return None


def _has_digits(column: Column) -> bool:
    return all(re.search(r"\d", cell) for cell in column if cell)


def _holds_single_words(column: Column) -> bool:
    """A column named `words` may instead have a whole list of them in each row, or their count."""
    cells = [cell for cell in column if cell not in _PLACEHOLDERS]
    lists = sum(cell.startswith(("['", '["', "[]")) for cell in cells)
    return lists * 2 <= len(cells) and not (cells and all(map(str.isdigit, cells)))


def _holds_texts(column: Column) -> bool:
    return sum(" " in cell and not cell[-1].isdigit() for cell in column) * 2 > len(column)


def _counts_words(column: Column) -> bool:
    numbers = [int(cell) for cell in column if re.fullmatch(r"\d{1,9}", cell)]
    steps = sum(right in (0, 1, left + 1) for left, right in pairwise([0, *numbers]))
    return steps * 2 > len(column) or len(column) == len(numbers) == steps + 1 > 1


def _repeats(column: Column) -> bool:
    """Whether half of the cells repeat the one above, or leave it to be understood."""
    return len(column) > 1 and sum(right in (left, "") for left, right in pairwise(column)) * 2 >= len(column) - 1


def _numbers_sentences(column: Column) -> bool:
    return _repeats(column) or all(map(_PLACE.fullmatch, column))
