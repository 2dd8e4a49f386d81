"""The spaCy component `asp`. spaCy finds it through an entry point, so users need import nothing.

All that it finds is kept in span groups, so that `DocBin` and `Doc.to_bytes` keep it. `Doc.from_docs` and `Doc.to_json`
keep the spans but drop a group's `attrs`, so a span's `kb_id` says what it is. `doc._.asp_relations` and
`doc._.asp_clusters` only read those groups.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, cast

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans, minibatch

from ..checkpoints.loading import pipeline

_MAKER = "asp_component"  # In the `attrs` of a group, the name of the component that made it.
_RELATION = "asp-relation:"  # With the score, the `kb_id` of a head, which its tail follows.
_FIRST_MENTION = "asp-cluster"


class SpanRelation(NamedTuple):
    head: Span
    type: str
    tail: Span
    score: float


class _Group(SpanGroup):
    """A group that follows its words when a later component, such as `merge_entities`, merges or splits tokens."""

    def __getitem__(self, index: int) -> Span:
        return SpanGroup.__getitem__(_realigned(self), index)

    def to_bytes(self) -> bytes:
        return SpanGroup.to_bytes(_realigned(self))


@Language.factory("asp", assigns=["doc.ents", "doc.spans"])
class ASPComponent:
    """Runs an ASP model on the text of each `Doc`.

    Args:
        model: A bundled model, a folder or a Hub id. By default `open` if there are `labels`, and otherwise `ner`.
        labels: This, `relations`, `threshold` and `device` are the pipeline's options.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None = None,
        labels: list[str] | dict[str, Any] | None = None,
        relations: list[str] | dict[str, Any] | None = None,
        threshold: float | None = None,
        device: str | int | None = None,
    ) -> None:
        options = {"labels": labels, "relations": relations, "threshold": threshold, "device": device}
        chosen = {option: value for option, value in options.items() if value is not None}
        self.name, self.process = name, os.getpid()
        self.pipeline = pipeline(model or ("open" if labels else "ner"), **chosen)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self._predict([doc])[0])

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(self._annotate, batch, self._predict(batch))

    def _predict(self, docs: Iterable[Doc]) -> list[Any]:
        if os.getpid() != self.process:  # A worker of `n_process`. After a fork, torch's threads would deadlock.
            torch.set_num_threads(1)
        return self.pipeline([doc.text for doc in docs])

    def _annotate(self, doc: Doc, result: Any) -> Doc:
        for key in [key for key, group in doc.spans.items() if group.attrs.get(_MAKER) == self.name]:
            del doc.spans[key]
        if isinstance(result, list):
            self._set_entities(doc, result, [])
        elif "entities" in result:
            self._set_entities(doc, result["entities"], result["relations"])
        else:
            for number, mentions in enumerate(result["clusters"], start=1):
                marked = [mentions[0] | {"kb_id": _FIRST_MENTION}, *mentions[1:]]
                self._add_group(doc, f"{self.name}_cluster_{number}", marked)
        return doc

    def _set_entities(self, doc: Doc, entities: Sequence[dict[str, Any]], relations: list[dict[str, Any]]) -> None:
        """`doc.ents` cannot overlap: the longest of the new ones win, and earlier ones stay where there is room."""
        found = filter_spans(self._add_group(doc, self.name, entities))
        taken = {token.i for span in found for token in span}
        doc.ents = (*found, *(span for span in doc.ents if taken.isdisjoint(range(span.start, span.end))))
        ends = []
        for link in relations:
            about = {"entity_group": link["type"], "score": link["score"]}
            ends += [entities[link["head"]] | about | {"kb_id": f"{_RELATION}{link['score']:.4f}"}]
            ends += [entities[link["tail"]] | about]
        if ends:
            self._add_group(doc, f"{self.name}_relations", ends)

    def _add_group(self, doc: Doc, key: str, found: Sequence[Mapping[str, Any]]) -> SpanGroup:
        # A model without types still needs a label, since spaCy drops an entity that has none.
        places: list[list[Any]] = [
            [span["start"], span["end"], span.get("entity_group", "MENTION") or "ENTITY", span.get("kb_id", "")]
            for span in found
        ]
        attrs = {_MAKER: self.name, "scores": [span["score"] for span in found], "places": places, "tokens": len(doc)}
        doc.spans[key] = _Group(doc, name=key, spans=[_span(doc, *place) for place in places], attrs=attrs)
        return doc.spans[key]


def _span(doc: Doc, start: int, end: int, label: str, kb_id: str) -> Span:
    return cast(Span, doc.char_span(start, end, label, kb_id, alignment_mode="expand"))


def _realigned(group: SpanGroup) -> SpanGroup:
    """spaCy leaves a group's token numbers as they were when the tokens change. Its characters still hold."""
    if _MAKER in group.attrs and group.attrs.get("tokens") != len(group.doc):
        places, group.attrs["tokens"] = group.attrs.get("places", ()), len(group.doc)
        for index, place in enumerate(places if len(places) == len(group) else ()):
            group[index] = _span(group.doc, *place)  # type: ignore[index]
    return group


def _relations(doc: Doc) -> list[SpanRelation]:
    found = [  # A `DocBin` of the first release has them in the `attrs` of the entities.
        SpanRelation(group[link["head"]], link["type"], group[link["tail"]], link["score"])
        for group in doc.spans.values()
        for link in (group.attrs.get("relations", ()) if _MAKER in group.attrs else ())
    ]
    for group in (group for key, group in doc.spans.items() if key.endswith("_relations")):
        spans = list(_realigned(group))  # A copy of a `Doc` has plain groups.
        for index in (index for index, span in enumerate(spans[:-1]) if span.kb_id_.startswith(_RELATION)):
            head, tail = spans[index : index + 2]
            score = group.attrs["scores"][index] if group.attrs else float(head.kb_id_.removeprefix(_RELATION))
            found.append(SpanRelation(head, head.label_, tail, score))
    return found


def _clusters(doc: Doc) -> list[list[Span]]:
    """`Doc.from_docs` joins the groups that share a name, so one may hold several clusters."""
    clusters: list[list[Span]] = []
    for group in (group for key, group in doc.spans.items() if "_cluster_" in key):
        spans = list(_realigned(group))
        starts = [index for index, span in enumerate(spans) if span.kb_id_ == _FIRST_MENTION]
        starts = starts or ([0] if spans and _MAKER in group.attrs else [])
        clusters += [spans[start:end] for start, end in pairwise([*starts, len(spans)])]
    return sorted(clusters, key=lambda cluster: cluster[0].start)


# spaCy imports this module for every pipeline, so the names have a prefix that no other component should want.
Doc.set_extension("asp_relations", getter=_relations, force=True)
Doc.set_extension("asp_clusters", getter=_clusters, force=True)
