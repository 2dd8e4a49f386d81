"""Words -> the backbone's pieces. What is rewritten here is for the model's eyes only; offsets never change."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import regex
from transformers import PreTrainedTokenizerBase

from .document import Document, Span
from .words import WORD, Words, cut_words

_REWRITTEN = {
    **dict.fromkeys(["``", "` `", "''", "' '", "“", "”", "„", "«", "»"], '"'),
    **dict.fromkeys(["-LRB-", "-LCB-", "{"], "("),
    **dict.fromkeys(["-RRB-", "-RCB-", "}"], ")"),
    "-LSB-": "[",
    "-RSB-": "]",
}
_APOSTROPHES = str.maketrans("`‘’", "'''")
# Letters that Unicode does not decompose into a base letter and an accent.
_NEAR_LETTERS = str.maketrans("ŁłØøĐđÐðĦħıÞþÆæŒœ", "LlOoDdDdHhiTtAaOo")
_CACHED_WORDS = 2**16
_LONGEST_WORD = 256  # One grapheme can pile up marks without end, and must still fit in a window.


class Speller:
    """Spells each word on its own, so that its pieces do not depend on the white space around it."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.unknown = tokenizer.unk_token_id
        self.word_start = tokenizer.convert_tokens_to_ids("▁")
        self.spell_word = lru_cache(_CACHED_WORDS)(self._spell_word)
        self.spell_name = lru_cache(_CACHED_WORDS)(self._spell_name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the cache behind, which cannot be pickled for a data-loading worker."""
        return type(self), (self.tokenizer,)

    def __deepcopy__(self, memo: Any) -> "Speller":
        """A processor copies its attributes whenever it is printed or saved, and a tokenizer is slow to copy."""
        return self

    def split(self, document: Document, spans: Iterable[Span] = ()) -> Words:
        return cut_words(document, map(regex.Match.span, WORD.finditer(document.text)), spans)

    def __call__(self, words: Sequence[str]) -> list[list[int]]:
        """At least one piece for each word."""
        return list(map(self.spell_word, words))

    def _spell_name(self, name: str) -> list[int]:
        return [piece for word in self.split(Document(name)).of(name) for piece in self.spell_word(word)]

    def tokenize(self, text: str) -> list[int]:
        backend = self.tokenizer.backend_tokenizer
        if backend.padding or backend.truncation:  # Left by a call of the user's; the wrapper resets them.
            return self.tokenizer.encode(text, add_special_tokens=False)
        return backend.encode(text, add_special_tokens=False).ids  # For one word, the wrapper takes most of the time.

    def _spell_word(self, word: str) -> list[int]:
        word = unicodedata.normalize("NFC", _REWRITTEN.get(word, word[:_LONGEST_WORD]).translate(_APOSTROPHES))
        pieces = self.tokenize(word)
        if self.unknown in pieces:
            word = "".join(map(self._near_letter, word))
            pieces = self.tokenize(word)
        if len(word) > 3 and word.isupper():
            # A shouted word shatters into pieces, whereas an acronym is no shorter in title case.
            titled = self.tokenize(word.title())
            pieces = titled if len(titled) <= 2 and len(titled) < len(pieces) else pieces
        if pieces[:1] == [self.word_start] and (not word[0].isalnum() or word == "n't"):
            pieces = pieces[1:]  # Punctuation and clitics were glued to their neighbour in pre-training.
        return pieces or [self.unknown]

    def _near_letter(self, letter: str) -> str:
        if self.unknown not in self.tokenize(letter):
            return letter
        return unicodedata.normalize("NFKD", letter)[0].translate(_NEAR_LETTERS)
