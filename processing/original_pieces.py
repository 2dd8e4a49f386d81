"""Words and pieces as the authors' code made them, for models that were imported from it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import regex
from transformers import PreTrainedTokenizerBase

from .document import Document, Span
from .pieces import Speller
from .words import WORD, Words, cut_words

_REWRITTEN = {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?"}
_APOSTROPHES = str.maketrans("\u2018\u2019", "''")  # Their corpora have only straight ones.
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_GLUED = {".", ",", "?", "!", ";", ":", "'s", "'m", "'ve", "n't", "'ll", ")", "]"}
_GLUED_BY_TASK = {"ner": {"'", "}"}, "ere": {"'"}, "coref": {"}", "-"}}
_ABBREVIATION = (
    r"\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|Sgt|Adm|Maj|Messrs|No|vs|e\.g|i\.e"
)
# Their corpora keep these whole, so raw text must too. OntoNotes splits at hyphens.
_WHOLE = rf"(?:\p{{L}}\.){{2,8}} | (?:{_ABBREVIATION})\. | \d{{1,32}}(?:[.,:]\d{{1,8}}){{1,8}} | "
_HYPHENATED = r"\w{1,32}(?:-\w{1,32}){1,8} | "


class OriginalSpeller(Speller):
    def __init__(self, tokenizer: PreTrainedTokenizerBase, task: str) -> None:
        super().__init__(tokenizer)
        self.task = task
        self.rewritten = _REWRITTEN | (_BRACKETS if task == "coref" else {})
        self.glued = _GLUED | _GLUED_BY_TASK[task]
        self.word = regex.compile(_WHOLE + _HYPHENATED * (task != "coref") + WORD.pattern, WORD.flags)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tokenizer, self.task)

    def split(self, document: Document, spans: Iterable[Span] = ()) -> Words:
        own = [(word.start, word.end) for word in document.words]
        return cut_words(document, own or (match.span() for match in self.word.finditer(document.text)), spans)

    def __call__(self, words: Sequence[str]) -> list[list[int]]:
        return [
            self._after_hyphen(word) if self.task == "coref" and before == "-" else self.spell_word(word)
            for before, word in pairwise(["", *words])
        ]

    def _spell_name(self, name: str) -> list[int]:
        return self.tokenize(_plain(name))

    def _spell_word(self, word: str) -> list[int]:
        word = word.translate(_APOSTROPHES)
        word = _plain(self.rewritten.get(word, word))
        return self.tokenize(word)[word in self.glued :] or [self.unknown]

    def _after_hyphen(self, word: str) -> list[int]:
        if self.rewritten.get(word, word).translate(_APOSTROPHES) in self.glued:
            return self.spell_word(word)
        dropped = (self.word_start, self.tokenizer.convert_tokens_to_ids("-"))
        return [piece for piece in self.spell_word(f"-{word}") if piece not in dropped] or [self.unknown]


def _plain(text: str) -> str:
    """The tokenizer would read `</s>` and its like as control tokens, and it rejects lone surrogates."""
    return text.translate(str.maketrans("<＜﹤", "{{{")).encode(errors="replace").decode()
