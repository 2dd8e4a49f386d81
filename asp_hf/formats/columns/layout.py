"""Which column of a tagged file holds what: as the user or a header names them, or as its first rows suggest."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...processing.document import DataError
from ..records import is_label_name
from ..tags import is_tag
from .cells import Row, column_names
from .layer import Column, Layer, Scheme, holds_chunks, is_evidently_tags

DOCUMENT_START = "-DOCSTART-"
_WORD_NAMES = ("word", "token", "form", "words", "tokens", "text")
_TAG_NAME = re.compile(r"(?:(?:ner?|bio|iob2?|entity|gold) )?(?:tag|label|type)s?|ner?|bio|iob2?|entity|class")
_SENTENCE_NAME = re.compile(r"sent(?:ence)?(?: ?(?:id|idx|index|no|nr|num|number))?")
_DOCUMENT_NAME = re.compile(r"doc(?:ument)?(?: ?(?:id|idx|index|no|nr|num|number|name))?")
_PLACE = re.compile(r"(?P<sentence>[^\W_]{0,9}\d{1,9})[-._:]\d{1,9}")
_PLACEHOLDERS = {"", "_", "-"}


@dataclass(frozen=True)
class Layout:
    """`sentence` and `document` are the columns that number those, if any do."""

    width: int
    word: int
    layers: list[Layer]
    sentence: int | None = None
    document: int | None = None
    header: Row | None = None

    def fault_in(self, cells: Sequence[str]) -> str | None:
        """Why these cells are not a row, if they are not."""
        if len(cells) != self.width:
            return f"expected {self.width} columns as in the other rows, found {len(cells)}"
        return next(filter(None, (layer.fault_in(cells) for layer in self.layers)), None)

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
        self.header = _find_header([row for row in rows[:20] if len(row.cells) == width])
        self.names = column_names(self.header.cells) if self.header else []
        body = [row for row in body if not self.header or row.number > self.header.number]
        usual = [row.cells for row in body if len(row.cells) == width]
        self.columns: list[Column] = list(zip(*usual, strict=True)) if len(usual) * 2 >= len(body) else []
        self._may_be_prose = width > 2 and not any("\t" in row.text for row in body)

    def looks_tagged(self) -> bool:
        if len(self.columns) < 2:
            return False
        if set(self.names) & set(_WORD_NAMES) - {"text"}:
            return not any(cell.startswith("[") and cell[1:] for cell in self.columns[self._named_word() or 0][:1])
        # One row proves nothing: it may be the sentence "The U-boat sank."
        if (len(self.columns[0]) < 2 and not self.header) or any(map(_holds_texts, self.columns)):
            return False
        return any(is_evidently_tags(column, self._may_be_prose) for column in self.columns)

    def infer_layout(self, warnings: Counter[str]) -> Layout:
        """The word and every column of entity tags. Phrase chunks count only where there is nothing else."""
        word = self._named_word()
        layers = [Layer.of(index, column) for index, column in enumerate(self.columns) if index != word]
        tagged = [layer for layer in layers if layer.scheme is not Scheme.WORDS]
        tagged = [layer for layer in tagged if layer.column or word is not None] or tagged or self._named_layers(layers)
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
        sentence = self._column_named(_SENTENCE_NAME) if self.header else None
        if sentence is None:
            sentence = next((index for index in range(word)[::-1] if _numbers_sentences(self.columns[index])), None)
        document = self._column_named(_DOCUMENT_NAME)
        return Layout(
            len(self.columns), word, chosen, sentence if sentence != document else None, document, self.header
        )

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

    def _named_layers(self, layers: list[Layer]) -> list[Layer]:
        """Under a name such as `tag`, types without prefixes need only some mark of the words outside them."""
        named = (layer for layer in layers if self.names and _TAG_NAME.fullmatch(self.names[layer.column]))
        marked = (layer for layer in named if {"O", *_PLACEHOLDERS} & set(self.columns[layer.column]))
        return [replace(layer, scheme=Scheme.BARE) for layer in marked]

    def _guess_word(self, tagged: set[int]) -> int:
        """The first column that holds neither tags nor ids."""
        others = [index for index in range(len(self.columns)) if index not in tagged]
        candidates = [index for index in others if index < min(tagged)] or others
        for index, following in pairwise(candidates):
            column = self.columns[index]
            if _counts_words(column) or (_numbers_sentences(column) and not _repeats(self.columns[following])):
                continue
            if _repeats(column) and _numbers_sentences(self.columns[following]):
                continue
            if all(re.search(r"\d", cell) for cell in column):
                first, second = (self._spec(word, tagged) for word in (index, following))
                raise DataError(
                    f"column {index + 1} may hold words or ids; say --columns {first} or --columns {second}"
                )
            return index
        return candidates[-1]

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
    for index, row in enumerate(rows):
        if any(map(is_tag, row.cells)):
            break
        names = column_names(row.cells)
        found = [any(name in _WORD_NAMES for name in names), any(map(_TAG_NAME.fullmatch, names))]
        is_above_tags = any(is_tag(cell) and cell != "O" for below in rows[index + 1 :] for cell in below.cells)
        if not row.text.startswith("# ") and len(names) > 1 and (all(found) or (any(found) and is_above_tags)):
            return row
    return None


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
