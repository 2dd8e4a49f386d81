"""Take the possessive off a predicted name, as in `Oslo's parks`, and leave it on one such as `McDonald's`.

Corpora disagree on this, and a model that learnt from several wavers. Coreference is left alone, since the
OntoNotes scheme does mark `Ana's` as the mention.
"""

from dataclasses import replace

import regex

from .document import Document, Span
from .english_lexicon import BODY_LABELS, PERSON_LABELS, PLACE_LABELS, POSSESSIVE_NAMES

_NEAR = 5000  # Characters.
_POSSESSIVE = regex.compile(r"(?ri)(?<=[\p{L}\p{M}.])['’]s|(?<=s)['’]")
_WELL_KNOWN = regex.compile(r"(?ri)\b\L<names>", names=POSSESSIVE_NAMES)
# In `We ate at Luigi's.` and `Luigi's has closed`, the name owns nothing, whereas in `The idea was Nokia's.` it does.
_OWNS_NOTHING = regex.compile(
    r"""\h*+ (?: [\r\n.,;:!?)] | \Z
      | (?: is|was|has|had|will|would|can|said|says|in|on|at|for|to|with|near|from|today|tonight|yesterday
          | (?:\p{Ll}{2,}ed|sold|bought|made|won|lost|sells|makes|owns|opens) \s (?:an?|the|its|in|on|at|to|for|by|\d+)
        ) \b (?!-) )""",
    regex.VERBOSE,
)
_AFTER_BE = regex.compile(r"(?r)\b(?:is|are|was|were|be|been|not|than)\s")


def without_possessive(document: Document, span: Span) -> Span:
    """The entity's name alone. Pre-split text follows its corpus, and a label such as `disease` what it was taught."""
    label = (span.type or "").lower()
    if document.words or not (label in PERSON_LABELS or label in PLACE_LABELS or label in BODY_LABELS):
        return span
    return replace(span, end=end_of_name(document.text, span, label in PERSON_LABELS))


def end_of_name(text: str, span: Span, is_person: bool) -> int:
    """An ending is part of a thing's name if that is well known, or owns nothing here or at another place nearby."""
    ending = _POSSESSIVE.match(text, span.start, span.end)
    if not ending or ending.start() == span.start or text[span.start] in "'‘":
        return span.end
    name = regex.compile(regex.escape(text[span.start : span.end]))
    uses = name.finditer(text, max(0, span.start - _NEAR), span.end + _NEAR)
    is_in_name = not is_person and (
        _WELL_KNOWN.match(text, span.start, ending.start())
        or any(_OWNS_NOTHING.match(text, use.end()) and not _AFTER_BE.match(text, 0, use.start()) for use in uses)
    )
    return span.end if is_in_name else ending.start()
