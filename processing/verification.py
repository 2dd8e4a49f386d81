"""The link head proposes relations, and a verifier decides which of them the text states.

Each knows what the other does not: the head tells directions and near names apart, and the verifier reads wordings
that the head has never seen. A relation's score is a weighted mean of the log-odds of both.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .document import Document, Relation, Span
from .english_claims import ANSWERS, QUESTION, claim
from .questions import as_words
from .sentences import Sentences

LEAST_PROPOSAL = 0.01
_SUREST_VERDICT = 5.0  # In log-odds. The verifier is seldom surer, and no more often right when it is.
_WEIGHT_OF_A_NO = 2.0  # The verifier agrees too readily, so its no says more than its yes.
_OF_A_SECOND_NAME = -1.0  # In log-odds. The other names of a pair are mostly near misses of its best.
_LEAST_PROPOSAL_APART = 0.3  # Pairs in different sentences are many, and few of them are facts.
_CLAIMS_A_PAIR = 3
_MARGIN = 200  # The characters of a long sentence that are read on each side of an entity.
_MOST_WORDS_OF_A_NAME = 6
_BATCH_SIZE = 16


def verify_relations(
    model: Any, documents: Sequence[Document], wordings: Sequence[Mapping[str, str]], threshold: float, precision: str
) -> None:
    """Replace the proposals in the documents by the relations that reach the threshold.

    Args:
        wordings: For each document, the words of the relations to verify. Any other keeps its score.
    """
    share, reach, needed = model.config.verifier_share, model.config.verifier_reach, log_odds(threshold)

    def is_hopeful(link: Relation) -> bool:
        """Whether a proposal is within reach of the threshold, and a verdict could lift it there."""
        return log_odds(link.score) >= needed - reach and _weigh(link, math.inf, share) >= needed

    questions = [dict(_questions(*each, is_hopeful)) for each in zip(documents, wordings, strict=True)]
    verdicts = ask(model, {question for each in questions for question in each.values()}, precision)
    for document, words, asked in zip(documents, wordings, questions, strict=True):
        scored = [link for link in document.relations if link.type not in words]
        scored += _with_scores({link: _weigh(link, verdicts[question], share) for link, question in asked.items()})
        likely = (link for link in scored if (link.score or 0.0) >= threshold)
        document.relations = sorted(likely, key=lambda link: (link.head, link.tail, link.type))


def log_odds(probability: float | None, doubt: float = 1e-4) -> float:
    """Of a probability that is taken to be at least so far from 0 and 1."""
    bounded = min(max(probability or 0.0, doubt), 1 - doubt)
    return math.log(bounded / (1 - bounded))


def sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def _weigh(proposal: Relation, verdict: float, share: float) -> float:
    return (1 - share) * log_odds(proposal.score) + share * min(verdict, _WEIGHT_OF_A_NO * verdict, _SUREST_VERDICT)


def _with_scores(odds: Mapping[Relation, float]) -> Iterator[Relation]:
    best = {_pair(link): link.type for link in sorted(odds, key=odds.__getitem__)}
    for link, own in odds.items():
        yield replace(link, score=sigmoid(own + _OF_A_SECOND_NAME * (link.type != best[_pair(link)])))


def _pair(link: Relation) -> frozenset[int]:
    return frozenset((link.head, link.tail))


def _questions(
    document: Document, words: Mapping[str, str], is_hopeful: Callable[[Relation], bool]
) -> Iterator[tuple[Relation, str]]:
    hopeful = [link for link in document.relations if link.type in words and is_hopeful(link)]
    if not hopeful:
        return
    sentences = Sentences(document)
    for link in _best_of_each_pair(hopeful):
        head, tail = document.entities[link.head], document.entities[link.tail]
        if sentences.number_of(head) == sentences.number_of(tail) or (link.score or 0.0) >= _LEAST_PROPOSAL_APART:
            # A description of a sentence's length does not fit between two names, but its label does.
            name = words[link.type] if len(words[link.type].split()) <= _MOST_WORDS_OF_A_NAME else as_words(link.type)
            stated = claim(document.text_of(head), name, document.text_of(tail))
            yield link, QUESTION.format(premise=_premise(document.text, sentences, head, tail), claim=stated)


def _best_of_each_pair(proposals: Sequence[Relation]) -> Iterator[Relation]:
    pairs = defaultdict(list)
    for link in sorted(proposals, key=lambda link: -(link.score or 0.0)):
        pairs[_pair(link)].append(link)
    return (link for links in pairs.values() for link in links[:_CLAIMS_A_PAIR])


def _premise(text: str, sentences: Sentences, *ends: Span) -> str:
    """The sentences of both ends, without what lies far from either."""
    stretches = []
    for span in sorted(ends, key=lambda span: span.start):
        start, end = sentences.around([span])
        stretches.append((max(start, span.start - _MARGIN), min(end, span.end + _MARGIN)))
    (start, end), (later_start, later_end) = stretches
    return (
        text[start : max(end, later_end)] if later_start <= end else f"{text[start:end]} {text[later_start:later_end]}"
    )


def ask(model: Any, questions: set[str], precision: str) -> dict[str, float]:
    """The log-odds of a yes to each question."""
    ordered, verdicts = sorted(questions, key=lambda question: (len(question), question)), []
    for first in range(0, len(ordered), _BATCH_SIZE):
        tokenizer = model.verifier.tokenizer
        batch = tokenizer.pad({"input_ids": [spell(tokenizer, each) for each in ordered[first : first + _BATCH_SIZE]]})
        inputs = batch.convert_to_tensors("pt").to("cpu" if model.device.type == "meta" else model.device)
        answers = [spell(tokenizer, answer)[0] for answer in ANSWERS]
        verdicts += model.verifier.log_odds(**inputs, answers=answers, precision=precision).tolist()
    return dict(zip(ordered, verdicts, strict=True))


def spell(tokenizer: Any, text: str) -> list[int]:
    """Text stays text: a `</s>` in it becomes no control piece, and a lone surrogate is no error."""
    pieces = tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False, verbose=False)
    controls = set(tokenizer.all_special_ids)
    return [tokenizer.unk_token_id if piece in controls else piece for piece in pieces] + [tokenizer.eos_token_id]
