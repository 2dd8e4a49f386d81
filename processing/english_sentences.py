"""Where punctuation ends a sentence. The word lists are English; other languages get the rule for a plain stop."""

from collections.abc import Iterator

import regex

from .english_lexicon import ABBREVIATED_TITLES

_CITATION = r"""
      \h? \[ \h? (?: \d[\d\h,–-]{0,24} | \p{Ll} | [ivx]{2,5}
               | (?:note|nb|n)\h\w{1,3} | \p{Ll}{1,16}(?:\hneeded|\?) ) \h? \]
      (?: :\h?\d[\d–-]{0,8} )?                          # with its page
    | [⁰¹²³⁴-⁹]{1,3}
    | (?<=\p{Ll}{4}\.) \d{1,3} (?:[,–-]\d{1,3}){0,4} (?=\s)  # a raised number, as it is copied from a PDF
"""
_CLOSING = rf"""["'”’)\]*_]{{0,4}} (?P<citations> (?:{_CITATION}){{0,12}}+ )"""
_OPENING = r"""(?: <\p{L}[^<>]{0,200}> )? ["'“‘(\[*_]{0,4}"""
_STOP = regex.compile(
    rf"""
      [.!?…] {_CLOSING} (?= (?: \s++ | (?<=\]) | (?:--|—)\s*+ ) {_OPENING} (?P<next> \p{{Lu}}\p{{L}}{{0,16}} \.? ) )
    | [。！？]
    """,
    regex.VERBOSE,
)
_LAST_STOP = regex.compile(rf"(?: [.!?…:;] {_CLOSING} | [。！？] ) \Z", regex.VERBOSE)
_SECOND_WORD = regex.compile(r"\s(\p{L}{1,16})")
_WORD_BEFORE = regex.compile(r"(?r)\b\p{L}{1,8}(?:\.\p{Ll})?")
_LOWER_CASE_WORD = regex.compile(r"\b\p{Ll}")
_LONGEST_ENDING = 120
_LONGEST_NAME = 60


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These lead into what follows, and end no sentence.
_TITLES = ABBREVIATED_TITLES | _set("Mt Ft v vs cf viz e.g i.e")
# These, and initials, are mostly inside a name: they end a sentence only before one of the `_OPENERS`.
_INSIDE_NAMES = _set("St Ste Jr Sr Bros No Nos Dept Univ Inst Natl Intl Mfg Fig Figs Vol")
# These are mostly last in a name: they end a sentence, unless one of the `_SEQUELS` or an acronym follows.
_AFTER_NAMES = _set("Corp Inc Ltd Co Cos Plc Pty Llc Assn Esq Ave Blvd Rd Calif Fla Al A.m P.m")
_OPENERS = _set("""
    A An The This That These Those There Here I We You He She It They My Our Your His Her Its Their
    And But Or So Yet If As When While Where What Who Why How Although Though Because Since After Before Until Once
    In On At By For From With Without To Of Under Over During Despite According Among Both Each Every All Some Many
    Most Such No Not Nobody Another Other Then Now Today Yesterday Later Still Also However Meanwhile Instead Thus
    Therefore Moreover Nevertheless Last Next Please Is Are Was Were Do Does Did Mr Mrs Ms Mr. Mrs. Ms.
""")
_ROLES = _set("""
    President Vice Chairman Chairwoman Chair Chief Executive Director Manager Officer Founder Head Treasurer Secretary
    Controller Counsel Partner Analyst Economist Engineer Scientist Editor Spokesman Spokeswoman Spokesperson Board
""")
_SEQUELS = _ROLES | _set("""
    Senior Managing General Deputy Acting Class Series Group Holdings International Division Co Inc Ltd Corp Limited
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday Eastern Central Pacific
""")


def sentence_ends(text: str) -> Iterator[int]:
    """The offset after each sentence that another follows. Closing quotes and citation marks stay with their stop."""
    start = 0
    for stop in _STOP.finditer(text):
        if stop[0][0] != "." or _is_full_stop(stop, start):
            start = stop.end()
            yield start


def is_finished(sentence: str) -> bool:
    """Whether it ends in punctuation, as prose does and a heading, a cell or a line of an address does not."""
    stop = _LAST_STOP.search(sentence, max(0, len(sentence) - _LONGEST_ENDING))
    if stop is None or stop[0] != ".":
        return stop is not None
    word = _word_before(stop)
    return not (_is_inside_name(word) or word.capitalize() in _AFTER_NAMES) or _has_prose(stop, 0)


def _is_full_stop(stop: regex.Match[str], sentence_start: int) -> bool:
    word, following = _word_before(stop), stop["next"]
    if word in _TITLES:
        return False
    opens = following in _OPENERS
    if word.capitalize() in _AFTER_NAMES or (stop["citations"] and _is_inside_name(word)):
        return opens or (_has_prose(stop, sentence_start) and not _has_sequel(stop))
    return opens or not _is_inside_name(word)


def _has_sequel(stop: regex.Match[str]) -> bool:
    """As in `Corp. President`, `Corp. Finance Director`, `Corp. CEO` and `Corp. (Nasdaq`."""
    following, second = stop["next"], _SECOND_WORD.match(stop.string, stop.end("next"))
    return (
        following.removesuffix(".").capitalize() in _SEQUELS
        or (second is not None and second[1] in _ROLES)
        or (following.isupper() and not following.endswith("."))
        or stop.string[stop.start("next") - 1] == "("
    )


def _word_before(stop: regex.Match[str]) -> str:
    word = _WORD_BEFORE.match(stop.string, 0, stop.start())
    return word[0] if word else ""


def _is_inside_name(word: str) -> bool:
    return word in _INSIDE_NAMES or (word.isupper() and (len(word) == 1 or word.title() in _TITLES | _INSIDE_NAMES))


def _has_prose(stop: regex.Match[str], sentence_start: int) -> bool:
    """A name alone is no sentence."""
    start = max(sentence_start, stop.start() - _LONGEST_NAME)
    return bool(_LOWER_CASE_WORD.search(stop.string, start, stop.start()))
