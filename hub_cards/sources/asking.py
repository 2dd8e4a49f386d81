"""Training documents for a model that reads its labels by name.

Each is a few sentences of one corpus, with a question: some labels that they hold and some that they lack, all of which
that corpus marks, in wordings that vary.
"""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from asp_hf import Document, Relation, Span

from .editing import join, recase
from .label_names import INVERSE, RELATION_WORDINGS, SYMMETRIC

MOST_LABELS = 24
MOST_CHARACTERS = 1400
_MOST_DESCRIBED = 4
RECENT_CANDIDATES = 64
"""The recipe's setting: how many mentions apart the arguments of a relation may be."""
COMMON_LABELS = (
    *("person", "organization", "location", "date", "company", "product"),
    *("city", "country", "event", "creative work", "film", "miscellaneous"),
)


@dataclass
class Corpus:
    """Labelled documents, and how to draw from them.

    Attributes:
        passes: How often a draw takes each document, on average.
        lineage: The labels that an entity of some type answers to, the finest first.
        together: How many documents to join; each choice is as likely.
        strangers: Labels from elsewhere, which none of the corpus's entities has.
        relations: The relations to ask for, by default those that occur.
    """

    documents: list[Document]
    passes: float
    lineage: Callable[[str], list[str]] = lambda label: [label]
    together: Sequence[int] = (1, 1, 2, 3, 5)
    strangers: Sequence[str] = ()
    relations: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.relations = self.relations or relations_in(self.documents)

    @cached_property
    def labels(self) -> list[str]:
        return self.labels_in(self.documents)

    def labels_of(self, span: Span) -> list[str]:
        return self.lineage(span.type) if span.type else []

    def labels_in(self, documents: Iterable[Document]) -> list[str]:
        return sorted({label for each in documents for span in each.entities for label in self.labels_of(span)})


def relations_in(documents: Iterable[Document]) -> list[str]:
    return sorted({link.type for document in documents for link in document.relations})


@dataclass
class Asker:
    """Draws texts and questions.

    Attributes:
        wordings: Other ways to ask for each entity label.
        descriptions: Whole phrases that define some labels. A few short questions use these instead.
        left_out: What had to be left out, counted by cause.
    """

    wordings: Mapping[str, Sequence[str]]
    random: Random
    descriptions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)

    def draw(self, corpus: Corpus) -> Iterator[Document]:
        for document in self._texts(corpus):
            asks_links = bool(corpus.relations) and (document.links_only or self.random.random() < 0.9)
            entities = self.word(self._entity_labels(document, corpus, asks_links))
            relations = self._word(self._relation_labels(document, corpus) if asks_links else [], RELATION_WORDINGS)
            if entities:
                yield self.answer(self._vary_case(document), corpus, entities, relations)

    def word(self, labels: list[str]) -> dict[str, str]:
        """A wording for each entity label."""
        is_described = self.descriptions and len(labels) <= _MOST_DESCRIBED and self.random.random() < 0.15
        return self._word(labels, ChainMap(self.descriptions, self.wordings) if is_described else self.wordings)  # type: ignore[arg-type]

    def answer(
        self, document: Document, corpus: Corpus, entities: Mapping[str, str], relations: Mapping[str, str]
    ) -> Document:
        """The document as it is labelled when only these labels are asked, each under its wording."""
        spans = self._flat(document, corpus, entities)
        place = {index: number for number, index in enumerate(spans)}
        links = dict.fromkeys(
            Relation(place[head], place[tail], relations[link.type].removeprefix(INVERSE))
            for link in document.relations
            if link.type in relations and link.head in place and link.tail in place and link.head != link.tail
            for head, tail in _directions(link, relations[link.type])
        )
        near = [link for link in links if abs(link.head - link.tail) <= RECENT_CANDIDATES]
        self.left_out[f"relations over {RECENT_CANDIDATES} mentions apart"] += len(links) - len(near)
        names = [wording.removeprefix(INVERSE) for wording in relations.values()]
        asked = {"entities": list(entities.values()), "relations": names}
        # Under `passage_reach: 0` a relation may cross from window to window only inside a sentence.
        sentences = [Span(0, len(document.text))] if near else []
        return replace(document, entities=list(spans.values()), relations=near, sentences=sentences, asked=asked)

    def _flat(self, document: Document, corpus: Corpus, wordings: Mapping[str, str]) -> dict[int, Span]:
        """The outermost entities that were asked for, under their finest asked label, by their index in `document`."""
        spans, end = {}, 0
        for index, span in sorted(enumerate(document.entities), key=lambda item: (item[1].start, -item[1].end)):
            name = next((wordings[label] for label in corpus.labels_of(span) if label in wordings), None)
            if name is None and not document.links_only:
                continue
            if span.start < end:
                self.left_out["entities that overlap another"] += 1
            else:
                spans[index], end = replace(span, type=name), span.end
        return spans

    def _texts(self, corpus: Corpus) -> Iterator[Document]:
        size = len(corpus.documents)
        stream = [each for _ in range(int(corpus.passes) + 1) for each in self.random.sample(corpus.documents, size)]
        del stream[int(corpus.passes * size) :]
        while stream:
            document = join([stream.pop() for _ in range(min(len(stream), self.random.choice(corpus.together)))])
            if len(document.text) <= MOST_CHARACTERS:
                yield document
            else:
                self.left_out[f"texts over {MOST_CHARACTERS:,} characters"] += 1

    def _entity_labels(self, document: Document, corpus: Corpus, asks_links: bool) -> list[str]:
        if document.links_only:  # It teaches no entities, but a real question always names some.
            return self.random.sample(COMMON_LABELS, self.random.randint(2, 6))
        present = corpus.labels_in([document])
        if asks_links and self.random.random() < 0.7:  # A relation is marked only if both its arguments are.
            labels = corpus.labels
        else:
            labels = self._choose(present, corpus.labels, sizes=(1, 2, 3, 4, 5, 6, 8, 10, 14, 20), share=0.85)
        strangers = self.random.sample(corpus.strangers, min(len(corpus.strangers), self.random.choice((0, 0, 1, 3))))
        return (labels + [label for label in strangers if label not in labels + present])[:MOST_LABELS]

    def _relation_labels(self, document: Document, corpus: Corpus) -> list[str]:
        present = relations_in([document])
        if document.links_only:
            return self._choose(present, corpus.relations, sizes=(1, 2, 3, 5, 8, 12, 20), share=0.7)
        return self._choose(present, corpus.relations, sizes=(2, 4, 6, 10, 16, MOST_LABELS), share=0.85)

    def _choose(self, present: list[str], known: Sequence[str], sizes: Sequence[int], share: float) -> list[str]:
        """About a share of the labels that are present, then absent ones. Three or more leave room for one of those."""
        random = self.random
        size = random.choice(sizes)
        wanted = [label for label in random.sample(present, len(present)) if random.random() < share]
        absent = [label for label in random.sample(known, min(len(known), 3 * size)) if label not in present]
        return (wanted[: size - (size > 2)] + absent)[:size]

    def _word(self, labels: list[str], wordings: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """A wording for each label, in a random order. A label whose wording is taken is not asked."""
        chosen: dict[str, tuple[str, str]] = {}
        for label in self.random.sample(labels, len(labels)):
            others = [other for other in wordings.get(label, ()) if other.removeprefix(INVERSE) not in labels]
            wording = self.random.choice(others) if others and self.random.random() < 0.6 else label
            chosen.setdefault(wording.removeprefix(INVERSE), (label, wording))
        return dict(chosen.values())

    def _vary_case(self, document: Document) -> Document:
        """People also write without capitals, and short texts in capitals alone."""
        cases: list[Callable[[str], str]] = [str, str.lower, str.upper]
        (case,) = self.random.choices(cases, weights=[92, 6, 2 if len(document.text) < 300 else 0])
        return recase(document, case)


def _directions(link: Relation, wording: str) -> list[tuple[int, int]]:
    forward, backward = (link.head, link.tail), (link.tail, link.head)
    if link.type in SYMMETRIC:
        return [forward, backward]
    return [backward if wording.startswith(INVERSE) else forward]
