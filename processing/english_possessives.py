"""Take the possessive off a predicted name, as in `Oslo's parks`, and leave it on one such as `McDonald's`.

Corpora disagree on this, and a model that learnt from several wavers. Coreference is left alone, since the
OntoNotes scheme does mark `Ana's` as the mention.
"""

from dataclasses import replace

import regex

from .document import Document, Span

# A model with other labels, such as `disease`, keeps the boundaries that it learnt.
_PERSON = regex.compile(r"(?i)per(son)?s?|peop(le)?")
_PLACE_OR_BODY = regex.compile(r"(?i)org(ani[sz]ation)?s?|compan(y|ies)|loc(ation)?s?|gpe|places?|city|country")
_POSSESSIVE = regex.compile(r"(?ri)(?<=[\p{L}\p{M}.])['’]s|(?<=s)['’]")
_WELL_KNOWN = regex.compile(
    r"""(?ri) \b (?: McDonald | Macy | Moody | Poor | Wendy | Denny | Arby | Domino | Hardee | Applebee | Chili | Nando
    | Kohl | Lowe | Dillard | Bloomingdale | Sainsbury | Kellogg | Campbell | Hershey | Levi | Sotheby | Christie
    | Lloyd | Lord | Harper | Barron | Trader\sJoe | Papa\sJohn | &\sJerry | St\.?\s(?:John|Mary|Paul|Peter) )""",
    regex.VERBOSE,
)
# In `We ate at Luigi's.` and `Luigi's has closed`, the name owns nothing, whereas in `The idea was Nokia's.` it does.
_OWNS_NOTHING = regex.compile(
    r"\h*+(?:[\r\n.,;:!?)]|\Z|(?:is|was|has|had|will|would|can|said|says|in|on|at|for|to|with|near|today|tonight)\b(?!-))"
)
_AFTER_BE = regex.compile(r"(?r)\b(?:is|are|was|were|be|been|not|than)\s")


def without_possessive(document: Document, span: Span) -> Span:
    """The entity's name alone. Text that was split into words beforehand follows its corpus, and is left as it is."""
    text, label = document.text, span.type or ""
    ending = _POSSESSIVE.match(text, span.start, span.end)
    if document.words or not ending or ending.start() == span.start or text[span.start] in "'‘":
        return span
    if _PERSON.fullmatch(label) or (_PLACE_OR_BODY.fullmatch(label) and not _is_in_name(text, span, ending.start())):
        return replace(span, end=ending.start())
    return span


def _is_in_name(text: str, span: Span, apostrophe: int) -> bool:
    if _WELL_KNOWN.match(text, span.start, apostrophe):
        return True
    return bool(_OWNS_NOTHING.match(text, span.end)) and not _AFTER_BE.match(text, 0, span.start)
