"""The spaCy component `asp`. spaCy finds it through an entry point, so users need import nothing.

All that it finds is kept in span groups and their `attrs`, as plain values, so that `DocBin` and `Doc.to_bytes` keep
it. `doc._.asp_relations` and `doc._.asp_clusters` only read those.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans, minibatch

from ..checkpoints.loading import pipeline

_MAKER = "asp_component"  # In the `attrs` of a group, the name of the component that made it.


class SpanRelation(NamedTuple):
    head: Span
    type: str
    tail: Span
    score: float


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
        self.name = name
        self.pipeline = pipeline(model or ("open" if labels else "ner"), **chosen)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.pipeline(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(self._annotate, batch, self.pipeline([doc.text for doc in batch]))

    def _annotate(self, doc: Doc, result: Any) -> Doc:
        for key in [key for key, group in doc.spans.items() if group.attrs.get(_MAKER) == self.name]:
            del doc.spans[key]
        if isinstance(result, list):
            self._set_entities(doc, result, [])
        elif "entities" in result:
            self._set_entities(doc, result["entities"], result["relations"])
        else:
            for number, mentions in enumerate(result["clusters"], start=1):
                self._add_group(doc, f"{self.name}_cluster_{number}", mentions, cluster=number)
        return doc

    def _set_entities(self, doc: Doc, entities: Sequence[Mapping[str, Any]], relations: list[dict[str, Any]]) -> None:
        """`doc.ents` cannot overlap: the longest of the new ones win, and earlier ones stay where there is room."""
        found = filter_spans(self._add_group(doc, self.name, entities, relations=relations))
        taken = {token.i for span in found for token in span}
        doc.ents = (*found, *(span for span in doc.ents if taken.isdisjoint(range(span.start, span.end))))

    def _add_group(self, doc: Doc, key: str, found: Sequence[Mapping[str, Any]], **attrs: Any) -> SpanGroup:
        # A model without types still needs a label, since spaCy drops an entity that has none.
        labels = [span.get("entity_group", "MENTION") or "ENTITY" for span in found]
        spans = [
            cast(Span, doc.char_span(span["start"], span["end"], label, alignment_mode="expand"))
            for span, label in zip(found, labels, strict=True)
        ]
        attrs |= {_MAKER: self.name, "scores": [span["score"] for span in found]}
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
        return doc.spans[key]


def _groups(doc: Doc, attribute: str) -> list[SpanGroup]:
    return [group for group in doc.spans.values() if _MAKER in group.attrs and attribute in group.attrs]


def _relations(doc: Doc) -> list[SpanRelation]:
    return [
        SpanRelation(group[link["head"]], link["type"], group[link["tail"]], link["score"])
        for group in _groups(doc, "relations")
        for link in group.attrs["relations"]
    ]


def _clusters(doc: Doc) -> list[list[Span]]:
    return [list(group) for group in _groups(doc, "cluster")]


# spaCy imports this module for every pipeline, so the names have a prefix that no other component should want.
Doc.set_extension("asp_relations", getter=_relations, force=True)
Doc.set_extension("asp_clusters", getter=_clusters, force=True)
