"""A document's entities, relations and clusters <-> numbered mentions and links."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from .actions import Mention
from .document import Document, Relation, Span
from .examples import Link, owned_mentions
from .layout import Layout


@dataclass
class Structure:
    """What a model should find in a document. Relations and clusters index the mentions, in the model's order.

    Attributes:
        left_out: What could not be encoded, counted by cause.
    """

    mentions: list[Mention]
    relations: list[Link] = field(default_factory=list)
    clusters: list[list[int]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


@dataclass
class Labels:
    """The names behind a model's label numbers. Without entity labels, spans have no type."""

    entities: Sequence[str]
    relations: Sequence[str]
    symmetric: Sequence[str]

    def encode_entities(self, layout: Layout) -> Structure:
        document = layout.document
        typed = self.entities and not document.links_only
        labels = [_number(document, span.type, self.entities) if typed else 0 for span in document.entities]
        structure, numbers = _encode_spans(layout, document.entities, labels)
        for relation in document.relations if self.relations else ():
            head, tail = numbers[relation.head], numbers[relation.tail]
            if head is None or tail is None:
                structure.left_out["relations of spans without a word, left out"] += 1
                continue
            if relation.type in self.symmetric or head == tail:
                head, tail = sorted((head, tail))
            structure.relations.append(Link(head, tail, _number(document, relation.type, self.relations)))
        structure.relations = sorted(set(structure.relations))
        return structure

    def decode_entities(self, layout: Layout, spans: list[Span], links: list[tuple[Link, float]]) -> Document:
        """Entities stand in reading order, or in the user's if they were given."""
        places = _places(layout, spans)
        found = {(places[head], places[tail], self.relations[label]): score for (head, tail, label), score in links}
        relations = [Relation(*link, score) for link, score in sorted(found.items())]
        entities = [span for _, span in sorted(dict(zip(places, spans, strict=True)).items())]
        return replace(layout.document, entities=entities, relations=relations, clusters=[])


def encode_clusters(layout: Layout, singletons: bool) -> Structure:
    clusters = [cluster for cluster in layout.document.clusters if singletons or len(set(cluster)) > 1]
    spans = list(chain(*clusters))
    structure, numbers = _encode_spans(layout, spans, [0] * len(spans))
    remaining, seen = iter(numbers), set[int]()
    for cluster in clusters:
        members = {number for _, number in zip(cluster, remaining, strict=False) if number is not None}
        structure.left_out.update(["mentions in a second cluster, kept in the first only"] * len(members & seen))
        structure.clusters.append(sorted(members - seen))
        seen |= members
    return structure


def decode_clusters(layout: Layout, spans: list[Span], links: list[tuple[Link, float]], singletons: bool) -> Document:
    """Each mention has one link, to the first of its cluster. Its score becomes that of its span and link together."""
    clusters: dict[int, list[Span]] = {}
    for span, (first, score) in {spans[mention]: (first, score) for (mention, first, _), score in links}.items():
        clusters.setdefault(first, []).append(Span(span.start, span.end, score=(span.score or 0.0) * score))
    keep_all = singletons or layout.given is not None
    kept = [sorted(cluster, key=_reading_order) for cluster in clusters.values() if keep_all or len(cluster) > 1]
    kept.sort(key=lambda cluster: _reading_order(cluster[0]))
    return replace(layout.document, entities=[], relations=[], clusters=kept)


def given_order(layout: Layout) -> list[int]:
    """For each mention, in the model's order, which of the given spans it is."""
    mentions = [layout.mention(span, label=index) for index, span in enumerate(layout.given or ())]
    return [mention.label for mention in chain(*owned_mentions(layout, mentions))]


def _encode_spans(layout: Layout, spans: list[Span], labels: list[int]) -> tuple[Structure, list[int | None]]:
    """The distinct mentions, and the number of each span's mention if it has one."""
    wanted = [layout.mention(span, label) for span, label in zip(spans, labels, strict=True)]
    structure = Structure(list(chain(*owned_mentions(layout, {m for m in wanted if m.start < m.stop}))))
    for span, (start, stop, _) in zip(spans, wanted, strict=True):
        if start >= stop:
            structure.left_out["spans without a word, left out"] += 1
        elif (layout.words.starts[start], layout.words.ends[stop - 1]) != (span.start, span.end):
            structure.left_out["spans with blank edges, trimmed"] += 1
    number = {mention: index for index, mention in enumerate(structure.mentions)}
    return structure, [number.get(mention) for mention in wanted]


def _number(document: Document, label: str | None, labels: Sequence[str]) -> int:
    if label not in labels:
        raise document.error(f"the model lacks the label {label!r}; it has {list(labels)}")
    return labels.index(label)


def _places(layout: Layout, spans: list[Span]) -> list[int]:
    if layout.given is not None:
        return given_order(layout)
    # A `]` on either side of a detached full stop gives the same span, which is reported once.
    place = {span: index for index, span in enumerate(sorted(dict.fromkeys(spans), key=_reading_order))}
    return [place[span] for span in spans]


def _reading_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end
