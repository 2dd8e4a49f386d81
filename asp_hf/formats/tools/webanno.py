"""WebAnno TSV 3, which INCEpTION also exports: a header that names the layers, and a column for each feature."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...processing.document import DataError, Document, Span
from ..standoff import Standoff
from ..text_file import TextFile, located

_LAYER = re.compile(r"#T_(?P<kind>SP|CH|RL)=(?P<name>[^|]*)\|?(?P<features>.*)")
_ROW = re.compile(r"(?P<id>\d+-\d+)(?P<part>\.\d+)? *\t(?P<start>\d{1,9})-\d{1,9} *\t(?P<cells>.*)")
_STACKED = re.compile(r"(?:\\.|[^|])++")
_NUMBERED = re.compile(r"(?<!\\)\[(\d+)\]$")
_SOURCE = re.compile(r"(?P<token>[\d.-]+)(?:\[(?P<head>\d+)_(?P<tail>\d+)\])?")
_CHAIN_LINK = re.compile(r"->(\d+)-(\d+)$")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*tnrf]|->)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_LABEL_FEATURES = ("value", "label", "type", "entity", "tag", "category")
_BUILT_IN = ("de.tudarmstadt.ukp.", "org.dkpro.")


@dataclass
class _Layer:
    kind: str
    name: str
    features: list[str]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def label_column(self) -> int:
        names = [feature.lower() for feature in self.features]
        others = (index for index, name in enumerate(names) if name != "identifier")
        return next((names.index(name) for name in _LABEL_FEATURES if name in names), next(others, 0))


class _Token(NamedTuple):
    id: str
    span: Span
    cells: list[str]
    where: str


@dataclass
class _Body:
    """The text, and the rows with their places in it."""

    labels: Standoff
    tokens: list[_Token] = field(default_factory=list)
    words: list[Span] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    drift: int = 0

    def add_sentence(self, text: str, rows: list[tuple[str, re.Match[str]]]) -> None:
        """Words are looked up in the sentence, since their offsets count UTF-16 units."""
        cells = [[cell.strip(" ") for cell in row["cells"].split("\t")] for _, row in rows]
        words = [each[0] for each, (_, row) in zip(cells, rows, strict=True) if not row["part"]]
        # INCEpTION writes the words as they are, and some scripts escape them like the text.
        spelling = str if _holds_in_order(text, words) else _unescaped
        words = list(map(spelling, words))
        if not _holds_in_order(text, words):
            self.labels.warnings["sentences whose #Text= lacks their words, read as the words alone"] += 1
            text = " ".join(words)
        origin = self.labels.add_text(text, at=int(rows[0][1]["start"]) - self.drift)
        self.drift += len(_utf16(text)) // 2 - len(text)
        self.sentences.append(Span(origin, origin + len(text)))
        position, word, word_offset = 0, "", 0
        for (where, row), (token, *values) in zip(rows, cells, strict=True):
            token = spelling(token)
            if row["part"]:
                before = _utf16(word)[: 2 * (int(row["start"]) - word_offset)].decode("utf-16-le", "replace")
                start = text.find(token, position - len(word) + len(before), position)
            else:
                start = text.find(token, position)
                position, word, word_offset = start + len(token), token, int(row["start"])
                self.words.append(Span(origin + start, origin + position))
            if start < 0:
                raise DataError(f"{where}: {token!r} is not a part of the word above it")
            span = Span(origin + start, origin + start + len(token))
            self.tokens.append(_Token(row["id"] + (row["part"] or ""), span, values, where))


def recognises(file: TextFile) -> bool:
    return next(file.peek(), "").startswith("#FORMAT=WebAnno TSV")


def read(file: TextFile) -> Iterator[Document]:
    """One document. Named entities and custom span layers give entities, and chain layers give clusters."""
    layers, body = _parse(file)
    width = sum(len(layer.features) for layer in layers)
    for token in body.tokens:
        if len(token.cells) != width:
            raise DataError(f"{token.where}: the header names {width} columns of labels, found {len(token.cells)}")
    clusters, first = [], 0
    for layer in layers:
        tokens = [token._replace(cells=token.cells[first : first + len(layer.features)]) for token in body.tokens]
        tokens = [token for token in tokens if set(token.cells) != {"_"}]
        first += len(layer.features)
        if layer.kind == "CH":
            clusters += _read_chains(tokens, body.labels)
        elif not _holds_entities(layer.features[-1].removeprefix("BT_") if layer.kind == "RL" else layer.name):
            file.warnings[f"labels of the layer {layer.short_name!r} skipped"] += len(tokens)
        else:
            (_add_entities if layer.kind == "SP" else _add_relations)(layer, tokens, body.labels)
    if body.sentences:
        yield body.labels.to_document(
            file.stem, clusters=clusters, words=body.words, sentences=body.sentences, source=file.name
        )


def _parse(file: TextFile) -> tuple[list[_Layer], _Body]:
    layers, body = [], _Body(Standoff(file.warnings))
    text: list[str] = []
    rows: list[tuple[str, re.Match[str]]] = []
    for number, line in file:
        if line.startswith("#Text="):
            if rows:
                body.add_sentence("\n".join(text).rstrip(), rows)
                text, rows = [], []
            text.append(_unescaped(line.removeprefix("#Text=").rstrip("\r\n")))
        elif match := _LAYER.match(line.rstrip()):
            layers.append(_Layer(match["kind"], match["name"], match["features"].split("|")))
        elif match := _ROW.match(line.rstrip(" \t\r\n")):
            rows.append((file.where(number), match))
        elif line.strip() and not line.startswith("#"):
            raise file.error(number, "expected a row such as '1-1<tab>0-4<tab>Oslo<tab>LOC'")
    if rows:
        body.add_sentence("\n".join(text).rstrip(), rows)
    return layers, body


def _holds_in_order(text: str, words: list[str]) -> bool:
    position = 0
    for word in words:
        if (position := text.find(word, position)) < 0:
            return False
        position += len(word)
    return True


def _holds_entities(layer_name: str) -> bool:
    """The other built-in layers are parts of speech, lemmas and the like."""
    return layer_name.endswith((".NamedEntity", ".Chunk")) or not layer_name.startswith(_BUILT_IN)


def _add_entities(layer: _Layer, tokens: list[_Token], labels: Standoff) -> None:
    """The rows of one span share a number, as in `LOC[3]`. Relations name a span by that, or else by its row."""
    spans: dict[tuple[str, str], Span] = {}
    for token in tokens:
        _count_other_features(layer, token, labels)
        for value in _STACKED.findall(token.cells[layer.label_column]):
            label, number, *_ = *_NUMBERED.split(value), token.id
            first = spans.get((layer.name, number), replace(token.span, type=_label(label, layer.short_name)))
            spans[layer.name, number] = replace(first, end=token.span.end)
    for key, span in spans.items():
        labels.warnings["spans of no length skipped"] += span.start >= span.end
        if span.start < span.end:
            labels.add_entity(key, span)
        else:
            labels.skipped.add(key)


def _add_relations(layer: _Layer, tokens: list[_Token], labels: Standoff) -> None:
    """A relation stands in its tail's row, and the layer's last column names its head."""
    base = layer.features[-1].removeprefix("BT_")
    for token in tokens:
        _count_other_features(layer, token, labels)
        sources = [_SOURCE.fullmatch(source) for source in token.cells[-1].split("|")]
        names = _STACKED.findall(token.cells[layer.label_column]) if token.cells[1:] else ["*"] * len(sources)
        with located(token.where):
            if not all(sources) or len(names) != len(sources):
                raise DataError(f"expected a head such as 1-2 or 1-2[3_0] for each relation, found {token.cells[-1]!r}")
            for name, source in zip(names, filter(None, sources), strict=True):
                head = source["token"] if source["head"] in (None, "0") else source["head"]
                tail = token.id if source["tail"] in (None, "0") else source["tail"]
                labels.add_relation((base, head), (base, tail), _label(_NUMBERED.sub("", name), layer.short_name))


def _read_chains(tokens: list[_Token], labels: Standoff) -> list[list[Span]]:
    """`coref->2-3` marks the third mention of the second chain."""
    chains: dict[str, dict[str, Span]] = {}
    for token in tokens:
        values = (value for cell in token.cells for value in _STACKED.findall(cell))
        for link in filter(None, map(_CHAIN_LINK.search, values)):
            mentions = chains.setdefault(link[1], {})
            mentions[link[2]] = replace(mentions.get(link[2], token.span), end=token.span.end)
    clusters = [[span for span in mentions.values() if span.start < span.end] for mentions in chains.values()]
    labels.warnings["spans of no length skipped"] += sum(map(len, chains.values())) - sum(map(len, clusters))
    return [cluster for cluster in clusters if cluster]


def _count_other_features(layer: _Layer, token: _Token, labels: Standoff) -> None:
    for index, (feature, cell) in enumerate(zip(layer.features, token.cells, strict=True)):
        is_set = any(_NUMBERED.sub("", value) not in ("_", "*") for value in _STACKED.findall(cell))
        if is_set and index != layer.label_column and not feature.startswith("BT_"):
            labels.warnings[f"values of the feature {feature!r} of the layer {layer.short_name!r} skipped"] += 1


def _label(value: str, default: str) -> str:
    return default if value in ("*", "_") else _unescaped(value)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")
