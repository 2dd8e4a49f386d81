"""The one structure that readers, the processor, metrics and writers share. All offsets count characters."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from numbers import Real
from typing import Any, Self


class DataError(ValueError):
    """Input that cannot be used. The message says where it is and why."""

    def __str__(self) -> str:
        return legible(super().__str__())


def legible(message: str) -> str:
    """One line that is safe to print: the control characters in a user's text are spelt out, as in `\\x1b`."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in message)


@dataclass(frozen=True)
class Span:
    """The characters `text[start:end]`, with a type if it is an entity and a probability if it was predicted."""

    start: int
    end: int
    type: str | None = None
    score: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Relation:
    """A typed link; `head` and `tail` index the document's entities."""

    head: int
    tail: int
    type: str
    score: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Argument:
    """An entity in a role. If another event has the role, `event` is its index and `entity` its trigger."""

    role: str
    entity: int
    event: int | None = None
    score: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Event:
    """Any number of entities, each in a role. `trigger` indexes the entity that names the event, if it has one."""

    type: str
    trigger: int | None = None
    arguments: Sequence[Argument] = ()
    score: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", tuple(self.arguments))

    @property
    def entities(self) -> list[int]:
        """The trigger, if there is one, and the entities of the arguments."""
        return ([] if self.trigger is None else [self.trigger]) + [argument.entity for argument in self.arguments]

    def to_dict(self) -> dict[str, Any]:
        scored = {} if self.score is None else {"score": self.score}
        return {"type": self.type} | scored | {"trigger": self.trigger, "arguments": _write_all(self.arguments)}


def move_events(events: Sequence[Event], places: Mapping[int, int]) -> list[Event]:
    """The events once their entities have these new places. One goes with its trigger, or else its last argument."""

    def stays(event: Event) -> bool:
        return any(index in places for index in event.entities) if event.trigger is None else event.trigger in places

    kept = {index: event for index, event in enumerate(events) if stays(event) or not event.entities}
    numbers: dict[int | None, int] = {index: number for number, index in enumerate(kept)}
    return [
        replace(
            event,
            trigger=None if event.trigger is None else places[event.trigger],
            arguments=[
                replace(argument, entity=places[argument.entity], event=numbers.get(argument.event))
                for argument in event.arguments
                if argument.entity in places
            ],
        )
        for event in kept.values()
    ]


@dataclass
class Document:
    """A text and whatever is known about it.

    Attributes:
        words: The words of a pre-split text. Predicted spans then start and end on them.
        sentences: The sentences, where the source marks them.
        speakers: Speaker turns, each with the speaker's name as its type.
        annotations: Spans that a model reads as input, such as another model's entities.
        scheme: The name of the annotation scheme, for models trained on several.
        source: Where the document was read, as in `train.json, record 7`, for error messages.
        asked: The labels that were looked for, as `{"entities": [...], "relations": [...]}`. The document says
            nothing about any other label.
        links_only: Whether only the arguments of relations are marked, so that it teaches links and no brackets.
        pages: Where each page of a PDF lies in the text, the blank ones too.
    """

    text: str
    id: str | None = None
    entities: list[Span] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    clusters: list[list[Span]] = field(default_factory=list)
    words: list[Span] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    speakers: list[Span] = field(default_factory=list)
    annotations: list[Span] = field(default_factory=list)
    scheme: str | None = None
    source: str | None = field(default=None, compare=False, repr=False)
    asked: dict[str, list[str]] | None = None
    links_only: bool = False
    pages: list[Span] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise self.error(f"the text must be a string, not {type(self.text).__name__}")
        for name in _SPAN_LAYERS:
            self._check_spans(name, getattr(self, name))
        self._check_spans("clusters", self.mentions)
        for name in ("words", "sentences", "speakers", "pages"):
            if any(left.end > right.start for left, right in pairwise(getattr(self, name))):
                raise self.error(f"the {name} overlap or are out of order")
        for relation in self.relations:
            self._check_link("relation", relation.type, relation.score, [relation.head, relation.tail])
        for event in self.events:
            self._check_event(event)
        if not isinstance(self.links_only, bool):
            raise self.error(f"links_only must be true or false, not {self.links_only!r}")
        if self.asked is not None:
            self.asked = self._read_asked(self.asked)

    @property
    def mentions(self) -> list[Span]:
        return [mention for cluster in self.clusters for mention in cluster]

    def text_of(self, span: Span) -> str:
        """The characters that the span covers."""
        return self.text[span.start : span.end]

    def page_of(self, offset: int) -> dict[str, int]:
        """`{"page": 3}` for a character on the third page, and `{}` if the text has no pages."""
        return {"page": max(1, bisect_right(self.pages, offset, key=lambda page: page.start))} if self.pages else {}

    def unlabelled(self) -> Self:
        """A copy without the layers that models predict."""
        return replace(self, entities=[], relations=[], clusters=[], events=[], links_only=False)

    def keep_entities(self, wanted: Callable[[Span], bool]) -> Self:
        """A copy with only the wanted entities, and the relations and events among those."""
        kept = [index for index, span in enumerate(self.entities) if wanted(span)]
        place = {index: number for number, index in enumerate(kept)}
        links = (link for link in self.relations if link.head in place and link.tail in place)
        relations = [replace(link, head=place[link.head], tail=place[link.tail]) for link in links]
        entities = [self.entities[index] for index in kept]
        return replace(self, entities=entities, relations=relations, events=move_events(self.events, place))

    def error(self, cause: str) -> DataError:
        where = self.source or (self.id and f"document {self.id}")
        return DataError(f"{where}: {cause}" if where else cause)

    @classmethod
    def from_words(cls, sentences: Sequence[Sequence[str]], **fields: Any) -> Self:
        """A document whose text is the words of all sentences, joined by single spaces."""
        tokens = [word for sentence in sentences for word in sentence]
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        words = [Span(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]
        bounds = pairwise(accumulate(map(len, sentences), initial=0))
        spans = [Span(words[first].start, words[last - 1].end) for first, last in bounds if last > first]
        return cls(" ".join(tokens), words=words, sentences=spans, **fields)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], source: str | None = None) -> Self:
        """Read one record of the JSON Lines format, or a pipeline's result together with its `text`.

        Keys that are absent or null count as empty, and unknown keys are ignored.
        """
        try:
            return cls(
                text=record["text"],
                id=None if record.get("id") is None else str(record["id"]),
                relations=[
                    Relation(link["head"], link["tail"], _relation_type(link), _read_score(link))
                    for link in record.get("relations") or []
                ],
                events=[_read_event(event) for event in record.get("events") or []],
                clusters=[_read_spans(cluster) for cluster in record.get("clusters") or []],
                scheme=record.get("scheme"),
                source=source,
                asked=record.get("asked"),
                links_only=record.get("links_only") or False,
                **{name: _read_spans(record.get(name) or []) for name in _SPAN_LAYERS},
            )
        except KeyError as error:
            raise cls("", source=source).error(f"the key {error} is missing") from None
        except (TypeError, AttributeError):
            raise cls("", source=source).error("spans, relations and events must be lists of objects") from None

    def to_dict(self) -> dict[str, Any]:
        """One record of the JSON Lines format, without the empty layers."""

        def with_pages(spans: list[Span]) -> list[dict[str, Any]]:
            return [span | self.page_of(span["start"]) for span in _write_all(spans)]

        layers = {
            "entities": with_pages(self.entities),
            "relations": _write_all(self.relations),
            "events": [event.to_dict() for event in self.events],
            "clusters": [with_pages(cluster) for cluster in self.clusters],
            **{name: _write_all(getattr(self, name)) for name in _SPAN_LAYERS[1:]},
            "scheme": self.scheme,
            "asked": self.asked,
            "links_only": self.links_only,
        }
        identity = {} if self.id is None else {"id": self.id}
        return identity | {"text": self.text} | {name: layer for name, layer in layers.items() if layer}

    def _check_spans(self, layer: str, spans: Iterable[Span]) -> None:
        # Corpora do contain empty words, which keep their place in the numbering, as blank pages do.
        shortest = 0 if layer in ("words", "sentences", "pages") else 1
        for span in spans:
            if type(span.start) is not int or type(span.end) is not int:
                cause = "needs whole numbers as offsets"
            elif span.start < 0 or span.end > len(self.text):
                cause = f"lies outside the text of {len(self.text)} characters"
            elif span.end - span.start < shortest:
                cause = "is empty or reversed"
            elif not isinstance(span.type, str | None):
                cause = f"has the type {span.type!r}, which is not a string"
            elif not _is_score(span.score):
                cause = f"has the score {span.score!r}, which is not a number"
            else:
                continue
            raise self.error(f"the span {span.start!r}-{span.end!r} in {layer} {cause}")

    def _check_link(self, kind: str, label: object, score: object, entities: Iterable[object]) -> None:
        if not isinstance(label, str):
            raise self.error(f"the {kind} type {label!r} is not a string")
        if not _is_score(score):
            raise self.error(f"a {label} {kind} has the score {score!r}, which is not a number")
        for index in entities:
            if type(index) is not int or not 0 <= index < len(self.entities):
                raise self.error(f"a {label} {kind} names entity {index!r}, but there are {len(self.entities)}")

    def _check_event(self, event: Event) -> None:
        self._check_link("event", event.type, event.score, event.entities)
        for argument in event.arguments:
            self._check_link("role", argument.role, argument.score, [])
            inner = argument.event
            is_event = type(inner) is int and 0 <= inner < len(self.events)
            if inner is not None and not (is_event and self.events[inner].trigger == argument.entity):
                raise self.error(f"a {argument.role} role names event {inner!r}, but not its trigger as the entity")

    def _read_asked(self, asked: object) -> dict[str, list[str]]:
        if isinstance(asked, Mapping) and asked.keys() <= set(_ASKED_LAYERS):
            lists = {layer: asked.get(layer) or [] for layer in _ASKED_LAYERS}
            if all(isinstance(x, list | tuple) and all(isinstance(label, str) for label in x) for x in lists.values()):
                return {layer: list(labels) for layer, labels in lists.items()}
        raise self.error(f'asked must be like {{"entities": ["person"], "relations": ["knows"]}}, not {asked!r}')


_ASKED_LAYERS = ("entities", "relations")
_SPAN_LAYERS = ("entities", "words", "sentences", "speakers", "annotations", "pages")
_TYPE_KEYS = ("type", "entity_group", "label_name", "label", "entity_type", "tag")


def type_in(item: Mapping[str, Any]) -> Any:
    """The type of a span or a relation, under our key, the pipelines' or one that other programs use."""
    return next((item[key] for key in _TYPE_KEYS if item.get(key) is not None), None)


def _relation_type(link: Mapping[str, Any]) -> Any:
    return type_in(link) or link["type"]


def _is_score(score: Any) -> bool:
    return score is None or isinstance(score, float) or (_is_number(score) and -(2**63) < score < 2**63)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _read_score(item: Mapping[str, Any]) -> Any:
    """NumPy's numbers, which other pipelines give, become plain ones that JSON can hold."""
    score = item.get("score")
    return float(score) if score is not None and _is_score(score) else score


def _read_spans(records: Iterable[Mapping[str, Any]]) -> list[Span]:
    return [Span(span["start"], span["end"], type_in(span), _read_score(span)) for span in records]


def _read_event(event: Mapping[str, Any]) -> Event:
    roles = event.get("arguments") or []
    arguments = [Argument(each["role"], each["entity"], each.get("event"), _read_score(each)) for each in roles]
    return Event(event["type"], event.get("trigger"), arguments, _read_score(event))


def _write_all(items: Iterable[Span | Relation | Argument]) -> list[dict[str, Any]]:
    return [{key: value for key, value in vars(item).items() if value is not None} for item in items]
