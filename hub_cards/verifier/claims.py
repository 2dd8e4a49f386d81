"""Claims that `open`'s link head proposes, with the right verdict on each: what the verifier learns from."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha1
from pathlib import Path
from random import Random
from typing import NamedTuple

import asp_hf
from asp_hf import Document, Relation
from asp_hf.processing.english_claims import QUESTION, claim
from asp_hf.processing.questions import as_words
from hub_cards.sources.asking import Asker
from hub_cards.sources.label_names import ENTITY_WORDINGS
from hub_cards.sources.plain_text import wiki_articles
from hub_cards.sources.repositories import Cache
from hub_cards.sources.stated import Examiner, read_records

JUDGED = Path(__file__).with_name("judged.tsv")
_LEAST_SCORE = 0.04  # A claim that the head all but rules out teaches little.
_HELD_OUT = 8  # One real sentence in so many is dev data.
_FALSE_KEPT = 0.65
_STATED = 5000  # With these, training takes under an hour of one core.


class Claim(NamedTuple):
    text: str
    head: str
    relation: str
    tail: str
    is_true: bool

    @property
    def question(self) -> str:
        return QUESTION.format(premise=self.text, claim=claim(self.head, as_words(self.relation), self.tail))


def digest(text: str) -> str:
    return sha1(text.encode(), usedforsecurity=False).hexdigest()[:8]


def judged(articles: Sequence[str], path: Path = JUDGED) -> Iterator[Claim]:
    """The model-labelled claims about real sentences. The file holds offsets, and none of the articles' words."""
    by_digest = {digest(article): article for article in articles}
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        key, sentence, head, relation, tail, verdict = line.split("\t")
        text = _cut(by_digest[key], sentence)
        yield Claim(text, _cut(text, head), relation, _cut(text, tail), verdict == "yes")


def _cut(text: str, offsets: str) -> str:
    start, end = map(int, offsets.split("-"))
    return text[start:end]


def stated(folder: Path, random: Random) -> Iterator[Claim]:
    """For each model-written text, a true claim and a false one, if the head proposes such."""
    records, _ = read_records()
    gold = [each for each in Examiner(records, Asker(ENTITY_WORDINGS, random)).draw(records) if _can_ask(each)]
    inputs = (each.unlabelled().to_dict() | {"entities": _bounds(each)} for each in gold)
    model, processor = asp_hf.load(folder, precision="fast")
    found = asp_hf.predict(model, processor, inputs, threshold=_LEAST_SCORE, verify=False)
    for truth, proposed in zip(gold, found, strict=True):
        yield from one_of_each(truth, proposed, random)


def one_of_each(truth: Document, proposed: Document, random: Random) -> Iterator[Claim]:
    """The more wrong the head is about a claim, the likelier it is drawn."""
    facts = {_words(truth, link) for link in truth.relations}
    scores = {_words(proposed, link): link.score or 0.0 for link in proposed.relations}
    for is_true in (True, False):
        errors = {words: abs(is_true - score) + 0.05 for words, score in scores.items() if (words in facts) == is_true}
        if errors:
            (words,) = random.choices(list(errors), list(errors.values()))
            yield Claim(truth.text, *words, is_true)


def _can_ask(document: Document) -> bool:
    """Prediction refuses two names that read alike, such as `half-brother of` and `half brother of`."""
    asked = document.asked or {}
    return bool(asked["relations"]) and all(len({*map(as_words, names)}) == len(names) for names in asked.values())


def _bounds(document: Document) -> list[dict[str, int]]:
    return [{"start": span.start, "end": span.end} for span in document.entities]


def _words(document: Document, link: Relation) -> tuple[str, str, str]:
    return document.text_of(document.entities[link.head]), link.type, document.text_of(document.entities[link.tail])


def split(claims: Iterable[Claim]) -> tuple[list[Claim], list[Claim]]:
    """Those to train on, and those of the sentences that are held out."""
    parts = list[Claim](), list[Claim]()
    for each in claims:
        parts[int(digest(each.text), 16) % _HELD_OUT == 0].append(each)
    return parts


def training_claims(model: Path, cache: Cache) -> list[Claim]:
    """Three of four judged claims are false, so some of those are left out."""
    random, (real, _) = Random(0), split(judged(wiki_articles(cache)))
    kept = [each for each in real if each.is_true or random.random() < _FALSE_KEPT]
    return kept + random.sample(list(stated(model, Random(0))), _STATED)
