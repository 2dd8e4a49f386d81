"""Which line breaks and tabs set text apart, as in a signature, a list or a table, and which only wrap prose."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from .english_lexicon import ABBREVIATED_TITLES
from .english_sentences import is_finished

_LINE_BREAK = r"(?>\r\n|[\n\v\f\r\x85\u2028\u2029])"
_BLANK_LINE = regex.compile(rf"{_LINE_BREAK}\h*+{_LINE_BREAK}|\u2029")
_LINE = regex.compile(r"\S(?:[^\n\v\f\r\x85\u2028\u2029]*\S)?")
_CELL_END = regex.compile(r"(?<=\S)[^\S\t]*+\t")
_BULLET = r"(?:[-*+•◦▪·–]|\(?(?:\d{1,2}|\p{Ll})[.)]|\[\d{1,3}\])\h"
_FIELD = r"\p{Lu}[\p{L}-]{0,16}:\h"
_ITEM = regex.compile(rf"{_BULLET}|{_FIELD}")
# No line of a list ends with these: punctuation that joins, a word that needs another, or the first half of a name.
_DANGLING = regex.compile(
    r"""(?r)
      [,&(\[“] | \p{L}-
    | (?<!\S) (?: an? | [Tt]he | of | and | or | to | in | at | by | for | from | with | de | van | von
                | New | San | Santa | Los | Las | Saint | United | \L<titles>\.? )
    """,
    regex.VERBOSE,
    titles=ABBREVIATED_TITLES,
)
# An address such as `ana@example.org` is no word of prose, nor is what joins the parts of a name.
_LOWER_CASE_WORD = regex.compile(r"(?<![^\s(\"“])\p{Ll}++(?![\w@/]|[.:][\w/])(?<!\b(?:of|and|the|for|de|van|von|der))")
_NARROWEST, _WIDE, _WIDEST = 20, 60, 100  # Characters in the lines of wrapped prose.
_FULL = 0.8  # Where letters differ in width, a full line can be this much shorter than the longest.


def paragraph_ends(text: str) -> Iterator[int]:
    return (blank.start() for blank in _BLANK_LINE.finditer(text))


def line_ends(text: str, start: int, end: int) -> Iterator[int]:
    """The offsets at which `text[start:end]`, one sentence by its punctuation, falls apart into lines and cells."""
    lines = list(_LINE.finditer(text, start, end))
    for line in lines:
        yield from (cell.start() for cell in _CELL_END.finditer(text, *line.span()))
    if len(lines) < 2:
        return
    # The first line is as long as it looks, with the end of the sentence before it.
    first = text[max(0, lines[0].start() - _WIDEST) : lines[0].end()].splitlines()[-1].strip()
    whole = [first, *(line[0] for line in lines[1:])]
    width, sentence = max(map(len, whole)), text[start:end].strip()
    is_prose = is_finished(sentence) and (width >= _WIDE or bool(_LOWER_CASE_WORD.search(sentence)))
    for (line, following), length in zip(pairwise(lines), map(len, whole), strict=False):
        is_full = length + 1 + len(following[0].split(maxsplit=1)[0]) > max(_FULL * width, _NARROWEST)
        if not _wraps(line[0].rpartition("\t")[2], following[0], is_full, is_prose):
            yield line.end()


def _wraps(line: str, following: str, is_full: bool, is_prose: bool) -> bool:
    """Whether a line runs on into the next. It `is_full` if the next word would not have fitted on it."""
    if "\t" in following:
        return False
    if _DANGLING.match(line):
        return True
    if _ITEM.match(following):
        return is_prose and is_full and len(line) >= _WIDE and not _ITEM.match(line)
    if following[0].islower() and "@" not in following and _LOWER_CASE_WORD.search(following):
        return is_prose or is_full
    if not is_prose:
        return is_full and _WIDE <= len(line) <= _WIDEST and (line.isupper() or bool(_LOWER_CASE_WORD.search(line)))
    # A short line of prose runs on too, unless it heads a paragraph that is not wrapped.
    return is_full or (len(following) <= _WIDEST and bool(_LOWER_CASE_WORD.search(line)))
