"""A relation as an English sentence, and the question in which a verifier is asked about it."""

import regex

# A short form in which Flan-T5 learnt entailment, and the answers that it learnt to give, the affirming one first.
QUESTION = "Premise: {premise}\nHypothesis: {claim}.\nDoes the premise entail the hypothesis?"
ANSWERS = ("yes", "it", "no")

_HAS_VERB = regex.compile(r"(is|are|was|were|has|have|had|can|may|will)\b")
# `founder of`, `owned by` and `based in` want an `is`, whereas `consists of` and `died of` have their verb.
_WANTS_VERB = regex.compile(
    r"(?!(consists|died|dies|approves|disposes|disposed) of).* (of|by)$"
    r"|(based|born|located|headquartered|situated|married|related|listed|traded|used|known|made|written) \w+$"
)


def claim(head: str, relation: str, tail: str) -> str:
    wants_verb = _WANTS_VERB.match(relation) and not _HAS_VERB.match(relation)
    return f"{head} {'is ' if wants_verb else ''}{relation} {tail}"
