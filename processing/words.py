"""Words and sentences: where brackets may fall, and where windows may be cut.

The rules ignore white space wherever they can, so `don't` and `do n't` give the same words, and a model trained on
pre-split corpora sees no difference in raw text.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from .document import Document, Span
from .english_lines import line_ends, paragraph_ends
from .english_sentences import is_finished, sentence_ends
from .markup import without_markup

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED_SCRIPTS}]]"
_REST_OF_GRAPHEME = r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*+"
# A word is made of whole graphemes (`\X`), the characters that a reader sees: an emoji may be a dozen code points.
WORD = regex.compile(
    rf"""
    (?: -[LR][RSC]B-                                    # Treebank escapes for brackets
      | `\ ?` | '\ ?'(?!{_LETTER})                      # Treebank double quotes
      | (?i: n['’]t | ['’](?:s|m|d|re|ve|ll) ) (?!{_LETTER})
      | (?i: can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b) )
      | (?: (?!(?i:n['’]t)\b) (?={_LETTER}) \X ){{1,64}}  # bounded, so that every word fits in a window
      | \p{{Regional_Indicator}}{{1,2}}                 # a flag, for which `\X` would count all the flags before it
      | (?=[^\s\p{{C}}]) \X
    ) {_REST_OF_GRAPHEME}
    """,
    regex.VERBOSE | regex.VERSION1,
)
_LINE_END = regex.compile(r"\p{Cf}*+\p{Zs}*+[\s--\p{Zs}]", regex.VERSION1)
_WORD_WITH_STOP = regex.compile(r"[\p{L}\p{N}-]{2,}+\.(?=\Z| [;'\"”])")


@dataclass
class Words:
    """The words of a text, as character offsets. White space and invisible characters belong to no word."""

    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.starts)

    def of(self, text: str) -> list[str]:
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def covering(self, span: Span) -> range:
        """The words that the span touches; none if it holds only white space."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))


def cut_words(document: Document, rough_words: Iterable[tuple[int, int]], spans: Iterable[Span]) -> Words:
    """Cut words further, so that the document's own words and the `spans` start and end on word boundaries.

    Markup is no word, unless the text was split into words beforehand, or a span holds nothing else.
    """
    spans, text = list(spans), without_markup(document.text)
    if document.words or any(text[span.start : span.end].isspace() for span in spans):
        text = document.text
    edges = {edge for span in spans for edge in (span.start, span.end)}
    edges.update(left.end for left, right in pairwise(document.words) if left.end == right.start)
    cuts = sorted(edges)
    words = Words([], [])
    for start, end in rough_words:
        inside = cuts and cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        if not inside and start < end and not text[start].isspace() and not text[end - 1].isspace():  # As most are.
            words.starts.append(start)
            words.ends.append(end)
            continue
        for left, right in pairwise([start, *inside, end]):
            if part := text[left:right].strip():
                words.starts.append(text.index(part, left))
                words.ends.append(words.starts[-1] + len(part))
    return words


def split_sentences(document: Document, words: Words, spans: Iterable[range] = ()) -> list[range]:
    """The words of each sentence. A sentence end inside one of the `spans` of words is no sentence end."""
    offsets = [sentence.end for sentence in document.sentences] or find_sentence_ends(document.text)
    cuts = {bisect_left(words.starts, offset) for offset in offsets} | {0, len(words)}
    cuts.difference_update(*(span[1:] for span in spans))
    return [range(first, stop) for first, stop in pairwise(sorted(cuts))]


def split_blocks(document: Document, words: Words, sentences: Sequence[range]) -> list[list[range]]:
    """The runs of sentences that may share a window. With no stop between two lines, a model would read them as one."""
    blocks: list[list[range]] = [[]]
    text = without_markup(document.text)
    for sentence in sentences:
        blocks[-1].append(sentence)
        start, end = words.starts[sentence[0]], words.ends[sentence[-1]]
        if not document.sentences and _LINE_END.match(text, end) and not is_finished(text[start:end]):
            blocks.append([])
    return blocks


def detach_full_stops(document: Document, words: Words, spans: Iterable[Span]) -> None:
    """Where pre-split text glues a closing full stop to a word, give its character to that word and leave it empty.

    Corpora such as CoNLL04 label `Munich.` whole. A model that learnt this would bracket the stop in raw text too.
    """
    edges = {edge for span in spans for edge in (span.start, span.end)}
    for word in document.words:
        match = _WORD_WITH_STOP.match(document.text, word.start, word.end + 2)
        if match and match.end() == word.end and word.end - 1 not in edges and len(inside := words.covering(word)) > 1:
            words.ends[inside[-2]] = words.starts[inside[-1]] = word.end


def find_sentence_ends(text: str) -> list[int]:
    """The offsets, in order, that end a sentence, or a line or a cell that stands for itself."""
    text = without_markup(text)
    ends = sorted({*sentence_ends(text), *paragraph_ends(text), len(text)})
    return sorted({*ends, *(offset for start, end in pairwise([0, *ends]) for offset in line_ends(text, start, end))})
