"""Ask an instruction-tuned T5 whether a sentence states a fact.

The `open` models also learnt facts that a text only suggests, and take an honorary degree for years of study. Their own
backbone, with its whole decoder and without the adapter, has learnt to tell the two apart.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ..modeling.quiet import quietly
from .facts import Argument, Fact

JUDGE = "google/flan-t5-base"
_REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"  # That of `open`, so that it is downloaded once.
# The form in which Flan-T5 learnt entailment, and the first piece of each answer.
_QUESTION = (
    '{}\n\nBased on the paragraph above can we conclude that "{}"?\n\n'
    "OPTIONS:\n- yes\n- it is not possible to tell\n- no"
)
_ANSWERS = ("yes", "it", "no")
_OVERCONFIDENCE = 6  # Its odds of a yes are about this many times too high.
_BATCH_SIZE = 4


class Verifier:
    """Loads its model when it is first asked something."""

    def __init__(self, device: torch.device) -> None:
        self._device = device

    @cached_property
    def _judge(self) -> tuple[Any, Any]:
        with quietly("tied weights mapping"):  # Flan-T5's output layer is its own, and is rightly loaded so.
            model = AutoModelForSeq2SeqLM.from_pretrained(JUDGE, revision=_REVISION)
        return model.to(self._device), AutoTokenizer.from_pretrained(JUDGE, revision=_REVISION)

    def __call__(self, claims: Sequence[tuple[str, str]]) -> list[float]:
        """For each sentence and claim, the probability that the one states the other."""
        ordered = sorted(set(claims), key=lambda pair: (len(pair[0]), pair))
        batches = (ordered[first : first + _BATCH_SIZE] for first in range(0, len(ordered), _BATCH_SIZE))
        answers = dict(zip(ordered, (answer for batch in batches for answer in self._ask(batch)), strict=True))
        return [answers[claim] for claim in claims]

    @torch.no_grad()
    def _ask(self, claims: Sequence[tuple[str, str]]) -> Iterator[float]:
        model, tokenizer = self._judge
        inputs = tokenizer([_QUESTION.format(*claim) for claim in claims], padding=True, return_tensors="pt")
        start = torch.full((len(claims), 1), tokenizer.pad_token_id, device=self._device)
        logits = model(**inputs.to(self._device), decoder_input_ids=start).logits[:, 0]
        pieces = [tokenizer.encode(answer, add_special_tokens=False)[0] for answer in _ANSWERS]
        return (yes / (yes + _OVERCONFIDENCE * (1 - yes)) for yes in logits[:, pieces].softmax(-1)[:, 0].tolist())


def claim_of(fact: Fact, words: str, text: str, start: int, end: int) -> tuple[str, str]:
    """The sentence `text[start:end]` with names in place of the fact's pronouns, and the fact in these words."""
    sentence = text[start:end]
    last, first = sorted((fact.head, fact.tail), key=lambda mention: -mention.span.start)
    for mention in (last, first):
        pronoun = text[mention.span.start : mention.span.end].lower()
        if mention.is_pronoun:
            name = _name(mention, text) + "'s" * (pronoun in ("his", "its") or (pronoun == "her" and mention is first))
            sentence = sentence[: mention.span.start - start] + name + sentence[mention.span.end - start :]
    claim = f"{_name(fact.head, text)} {words} {_name(fact.tail, text)}"
    return sentence.encode(errors="replace").decode(), claim.encode(errors="replace").decode()


def _name(mention: Argument, text: str) -> str:
    usual = mention.identity.spellings.most_common(1)[0][0]
    return usual if mention.is_pronoun else text[mention.span.start : mention.span.end]
