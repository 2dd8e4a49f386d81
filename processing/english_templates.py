"""How the English words of an event's template belong to its slots, and what says that an event has not happened."""

from collections.abc import Sequence

import regex

UNNAMED = ("Someone", "something")  # What stands in the first and in the second slot while it is empty.
_JOINT = regex.compile(
    r"(?i)[,;(]|\b(about|across|after|against|among|and|as|at|before|between|by|during|for|from|in|into|near|of|on|onto"
    r"|over|since|through|to|under|until|using|via|with|within|without)\b"
)
_GRAMMAR = regex.compile(rf"{_JOINT.pattern}|\b(an?|the|is|are|was|were|has|have|had|been)\b")
_UNREAL = regex.compile(
    r"""
    \b( will | would | could | might | may | should | must | never | not(?!\ only) | [Ii]f | [Uu]nless | whether
      | (is|are)\ to | den(y|ies|ied|ying) | consider(s|ing) | mull(s|ing) | rumou?r\w* | bids?\ for
      | propos(es?|ed|al) | planned | pending | possible | potential
      | abandon\w* | cancel\w* | scrap(s|ped) | call(s|ed)\ off | block(s|ed) | reject\w* )\b
    | (n['’]t|['’]ll)\b
    | \b( plan | agree | intend | intent | expect | aim | hope | hoping | want | seek | sought | try | tries | tried
      | attempt | offer | bid | decision | schedul | prepar | fail | refus | declin | threaten | promis | talks
      | negotiat )\w*\ (\S+\ ){0,3}?to\b
    | \b(set|due|poised|about|going|looking|likely|unlikely|yet|deal)\ to\b
    | \b(almost|nearly)\ (\w+ed|beat|bought|lost|sold|won)\b
    """,
    regex.VERBOSE,
)
_CALLED_OFF = regex.compile(
    r"\s+(fell through|will close|(is|are|was|were|has been|have been) "
    r"(abandoned|blocked|called off|cancell?ed|rejected|expected to|denied|false|untrue|not true))\b"
    r"|[^,;:.\"“]*\?\W*$"
)
_CLAUSE_START = regex.compile(r"[,;:]|\b(?:after|although|and|because|but|since|when|where|which|while|who)\b")
_ASIDE = regex.compile(r", (which|who|whose)\b[^,]*,|\([^()]*\)")


def split_at_joint(words: str) -> tuple[str, str]:
    """In `{number} jobs in {place}`, `jobs` ends the first slot's phrase, and `in` begins that of the second."""
    joint = _JOINT.search(words)
    cut = len(words[: joint.start()].rstrip()) if joint else 0
    return words[:cut], words[cut:]


def hints_at(sentence: str, phrase: str) -> bool:
    """Whether the sentence has a word that begins as one of the phrase's own does: `acquisition` for `acquired`."""
    stems = [word[: min(5, max(3, len(word) - 2))] for word in regex.findall(r"\p{L}+", _GRAMMAR.sub(" ", phrase))]
    return bool(stems and regex.search(r"(?i)\b\L<stems>", sentence, stems=stems))


def is_unreal(before: str, between: str, after: str) -> bool:
    """Whether the words around an event's first two arguments make it a plan, a question, a failure or a denial.

    The verifier cannot tell: to it, a company that has agreed to buy another has acquired it.
    """
    lead = _CLAUSE_START.split(before)[-1]
    return bool(_UNREAL.search(f"{lead} _ {_ASIDE.sub(' ', between)}") or _CALLED_OFF.match(after))


def joins_a_list(gaps: Sequence[str]) -> bool:
    """Whether names with these words between them are a list. `Paris, France` is none."""
    return all(regex.fullmatch(r",? (and )?", gap) for gap in gaps) and "and" in gaps[-1]
