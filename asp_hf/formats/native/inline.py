"""Labels typed into the text, one document a line: `Take [aspirin|drug] for [pain|disease]. [aspirin|treats|pain]`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from ...processing.document import DataError, Document, Relation, Span
from ..text_file import TextFile, located

_CELL = r"(?:[^\[\]|\\]++|\\.)*+"
_WIKI_LINK = r"\[\[[^\[\]|]*+\|[^\[\]]*+\]\]"
_TOKEN = re.compile(
    rf"""(?P<wiki_link>{_WIKI_LINK})
    | (?P<relation>\[(?P<head>{_CELL})\|(?P<link>{_CELL})\|(?P<tail>{_CELL})\])
    | (?P<ending>\|(?P<label>{_CELL})\])
    | \\[\[\]|\\] | [^\[\]|\\]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_ENTITY = re.compile(rf"{_WIKI_LINK}|\\.|(?P<entity>\[[^\[\]|]++\|[^\[\]|]++\])")
_ESCAPE = re.compile(r"\\([\[\]|\\])")
_NUMBERED = re.compile(r"(?P<name>.*)#(?P<number>[1-9]\d{0,8})")
_HINT = r"mark an entity as [aspirin|drug], and put \ before a [, ] or | that is text"


def has_markup(line: str) -> bool:
    return "|" in line and any(match["entity"] for match in _ENTITY.finditer(line))


def recognises(file: TextFile) -> bool:
    marked = sum(map(has_markup, file.sample))
    return marked > 0 and marked * 2 >= len(file.sample)


def read(file: TextFile) -> Iterator[Document]:
    """A document for each line that is not blank, with the line's number as its id."""
    for number, line in file:
        if line.strip():
            with located(file.where(number)):
                document = _Parser(file.warnings).parse(line.strip())
            document.id, document.source = str(number), file.where(number)
            yield document


@dataclass
class _Parser:
    """Each `[` goes into the text, and is taken out again if it turns out to open an entity."""

    warnings: Counter[str]
    pieces: list[str] = field(default_factory=list)
    openings: list[int] = field(default_factory=list)
    entities: list[Span] = field(default_factory=list)
    links: list[tuple[str, ...]] = field(default_factory=list)

    def parse(self, line: str) -> Document:
        for token in _TOKEN.finditer(line):
            if token["relation"]:
                self.links.append(tuple(_unescaped(token[part]).strip() for part in ("head", "link", "tail")))
            elif self.links and token[0].strip():
                raise DataError(f"[{'|'.join(self.links[-1])}] is a relation, which must come after the text; {_HINT}")
            elif token["ending"]:
                self._close_entity(_unescaped(token["label"]).strip())
            else:
                self._add_text(token)
        self.warnings["brackets that are never closed, read as text"] += len(self.openings)
        return self._document()

    def _add_text(self, token: re.Match[str]) -> None:
        if token[0] == "[":
            self.openings.append(len(self.pieces))
        elif token[0] == "]" and self.openings:
            self.openings.pop()
        elif token[0] == "|" and self.openings:
            raise DataError(f"the | in column {token.start() + 1} is not followed by a label and ]; {_HINT}")
        self.warnings["wiki links such as [[a|b]], read as text"] += bool(token["wiki_link"])
        self.pieces.append(_unescaped(token[0]))

    def _close_entity(self, label: str) -> None:
        if not self.openings:
            raise DataError(f"{f'|{label}]'!r} ends an entity that no [ opens; {_HINT}")
        start = self.openings.pop()
        # Markup is emptied rather than removed, so that the places of the other pieces stay valid.
        self.pieces[start : start + 2] = ["", *map(str.lstrip, self.pieces[start + 1 : start + 2])]
        self.pieces[-1] = self.pieces[-1].rstrip()
        if not label:
            raise DataError(f"the entity {''.join(self.pieces[start:])!r} has no label; {_HINT}")
        self.entities.append(Span(start, len(self.pieces), label))

    def _document(self) -> Document:
        offsets = list(accumulate(map(len, self.pieces), initial=0))
        text = "".join(self.pieces).rstrip()
        entities = [Span(offsets[span.start], offsets[span.end], span.type) for span in self.entities]
        if empty := [span for span in entities if span.start == span.end]:
            raise DataError(f"the entity with the label {empty[0].type!r} has no text; {_HINT}")
        entities.sort(key=lambda span: (span.start, -span.end))
        places: dict[str, list[int]] = {}
        for index, span in enumerate(entities if self.links else []):
            places.setdefault(text[span.start : span.end], []).append(index)
        if not all(label for _, label, _ in self.links):
            raise DataError("a relation has no label; write it as [aspirin|treats|pain]")
        relations = [Relation(_find(head, places), _find(tail, places), label) for head, label, tail in self.links]
        return Document(text, entities=entities, relations=relations)


def _find(name: str, places: dict[str, list[int]]) -> int:
    """The entity that a relation names by its text, or as `aspirin#2` where several have that text."""
    if name in places:
        if len(places[name]) > 1:
            raise DataError(f"{len(places[name])} entities are {name!r}; say which one, as in {name + '#1'!r}")
        return places[name][0]
    numbered = _NUMBERED.fullmatch(name)
    if not numbered or int(numbered["number"]) > len(places.get(numbered["name"], [])):
        raise DataError(f"a relation names {name!r}, which is not an entity of this line")
    return places[numbered["name"]][int(numbered["number"]) - 1]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)
