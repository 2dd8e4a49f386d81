"""BioC: documents of passages with their offsets. The XML is read by giving it the shape of the JSON form."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

from ...processing.document import DataError, Document
from ..doubts import Warnings
from ..offsets import Mark
from ..records import Record
from ..standoff import Standoff
from ..text_file import TextFile

_Part = Mapping[str, Any]
_WRAPPERS = ("documents", "PubTator3")
_ABOUT_COLLECTION = ("source", "date", "key", "infon")
_HEAD_ROLE = re.compile(r"(?i)\D*1|head|subj(?:ect)?|source|from|agent|cause|governor|parent")
_TAIL_ROLE = re.compile(r"(?i)\D*2|tail|obj(?:ect)?|target|to|theme|effect|dependent|child")


class _Measured:
    """A file for the XML parser, which would hold a text of any length."""

    def __init__(self, file: TextFile) -> None:
        self.file = file

    def read(self, size: int) -> bytes:
        self.file.size.add(len(chunk := self.file.binary.read(size)), 0)
        return chunk


def recognises_xml(file: TextFile) -> bool:
    with suppress(ElementTree.ParseError, LookupError, ValueError):
        return next(_events(BytesIO(file.head), file))[1].tag == "collection"
    return False


def read_xml(file: TextFile) -> Iterator[Record]:
    """The file declares its own encoding, unless the user names one."""
    try:
        for number, element in enumerate(_documents(file), start=1):
            fields = _as_json(element, ("passage", "sentence"))
            yield Record(fields, f"{file.name}, document {number}", file.warnings)
    except DataError as error:
        raise DataError(f"{file.name}: {error}") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{file.name}: invalid XML, or in need of --encoding: {error}") from None


def recognises(record: Record) -> bool:
    return "passages" in record.fields or "PubTator3" in record.fields or record.first_item_has("documents", "passages")


def parse(record: Record) -> Iterator[Document]:
    """A record is a document, or a collection of them."""
    if key := record.first_present(*_WRAPPERS):
        yield from (_read_document(document, record) for document in record.list_of(key))
    else:
        record.read_keys |= {"passages", "annotations", "relations"}
        yield _read_document(record.fields, record)


def _events(source: Any, file: TextFile) -> Iterator[tuple[str, ElementTree.Element]]:
    """The start and the end of each element, without its namespace."""
    parser = ElementTree.XMLParser(encoding=file.options.encoding)
    for event, element in ElementTree.iterparse(source, ["start", "end"], parser):
        element.tag = element.tag.rpartition("}")[2]
        yield event, element


def _documents(file: TextFile) -> Iterator[ElementTree.Element]:
    events, depth = _events(_Measured(file), file), 0
    _, root = next(events)
    for event, element in events:
        depth += 1 if event == "start" else -1
        if event == "start":
            file.size.add(0)
        elif depth == 0 and element.tag not in _ABOUT_COLLECTION:
            if element.tag != "document" or (element.find("passage") is None and element.find("id") is None):
                raise DataError(f"this is not BioC, which has <document>s of <passage>s: it has a <{element.tag}>")
            yield element
            root.clear()


def _text(element: ElementTree.Element) -> str | None:
    """With the words inside markup such as `<i>`, which the schema forbids and publishers leave in."""
    text = element.find("text")
    return None if text is None else "".join(text.itertext())


def _as_json(element: ElementTree.Element, levels: tuple[str, ...]) -> dict[str, Any]:
    """A document, passage or sentence. `levels` are the kinds of part below it."""
    fields: dict[str, Any] = {
        "id": element.findtext("id"),
        "offset": element.findtext("offset"),
        "annotations": [_item_as_json(item, "location") for item in element.findall("annotation")],
        "relations": [_item_as_json(item, "node") for item in element.findall("relation")],
    }
    if (text := _text(element)) is not None:
        fields["text"] = text
    if levels:
        fields[f"{levels[0]}s"] = [_as_json(part, levels[1:]) for part in element.findall(levels[0])]
    return fields


def _item_as_json(item: ElementTree.Element, child: str) -> dict[str, Any]:
    infons = {infon.get("key"): (infon.text or "").strip() for infon in item.findall("infon")}
    children = [each.attrib for each in item.findall(child)]
    return {"id": item.get("id"), "infons": infons, "text": _text(item), f"{child}s": children}


def _read_document(document: _Part, record: Record) -> Document:
    passages = document["passages"]
    # Ids may start anew in each part. So a part comes with the places where it looks one up, the nearest first.
    scopes: list[tuple[_Part, tuple[Hashable, ...]]] = [(document, ((),))]
    for number, passage in enumerate(passages):
        scopes.append((passage, ((number,), ())))
        sentences = enumerate(passage.get("sentences") or [])
        scopes += [(sentence, ((number, index), (number,), ())) for index, sentence in sentences]
    texts = sorted((part for passage in passages for part in _parts_with_text(passage)), key=_offset)
    labels, keys = Standoff(record.warnings), defaultdict(list)
    marks: list[Mark] = []
    for part, places in scopes:
        for mark in _marks(part.get("annotations") or [], labels):
            marks.append(replace(mark, key=len(marks)))
            for place in places:
                keys[place, mark.key].append(marks[-1].key)
    marks = sorted(marks, key=lambda mark: min(mark.pieces))[::-1]
    for part, following in zip(texts, [*texts[1:], None], strict=False):
        inside = []
        while marks and (following is None or min(marks[-1].pieces)[0] < _offset(following)):
            inside.append(mark := marks.pop())
            mark.pieces = [(start - _offset(part), end - _offset(part)) for start, end in mark.pieces]
        labels.add_text(part["text"], inside, at=_offset(part))
    if marks:
        raise DataError("there are annotations but no text")
    for part, places in scopes:
        for relation in part.get("relations") or []:
            nodes = _head_first(relation, labels.warnings)
            found = [next(filter(None, (keys.get((at, node["refid"])) for at in places)), []) for node in nodes]
            _add_relation(_label(relation), found, labels)
    return labels.to_document(None if document.get("id") is None else str(document["id"]).strip())


def _parts_with_text(passage: _Part) -> list[_Part]:
    """A passage may have its text twice: whole, and in its sentences."""
    sentences = [sentence for sentence in passage.get("sentences") or [] if sentence.get("text")]
    if not (text := passage.get("text")) or (sentences and text.isspace()):
        return sentences
    return [passage, *(each for each in sentences if each["text"].strip() not in text)]


def _offset(part: _Part) -> int:
    return _count(part.get("offset") or 0, "offset")


def _count(value: object, name: str) -> int:
    try:
        return int(str(value))
    except ValueError:
        raise DataError(f"the {name} {value!r} is not a whole number") from None


def _piece(location: _Part) -> tuple[int, int]:
    start = _count(location["offset"], "offset")
    return start, start + _count(location["length"], "length")


def _marks(annotations: list[_Part], labels: Standoff) -> Iterator[Mark]:
    for annotation in annotations:
        infons = annotation.get("infons") or {}
        labels.warnings.update(f"infons under the key {key!r} skipped" for key in infons if key != "type")
        pieces = [_piece(location) for location in annotation["locations"]]
        labels.warnings["annotations without a location skipped"] += not pieces
        if pieces:
            yield Mark(pieces, infons.get("type"), annotation.get("id"), annotation.get("text") or None)


def _label(relation: _Part) -> str:
    infons = relation.get("infons") or {}
    return infons.get("type") or infons.get("relation") or infons.get("relation type") or "relation"


def _head_first(relation: _Part, warnings: Warnings) -> list[_Part]:
    """Roles such as `Arg1` give the direction. Others, such as `Drug`, keep the order that they first had."""
    nodes = relation.get("nodes") or []
    if len(nodes) != 2:
        return nodes
    roles = [str(node.get("role") or "") for node in nodes]
    first, second = (bool(_TAIL_ROLE.fullmatch(role)) - bool(_HEAD_ROLE.fullmatch(role)) for role in roles)
    label = _label(relation)
    if first > second or (first == second and roles[0] != roles[1] and warnings.habits[label, *roles[::-1]]):
        return nodes[::-1]
    warnings.habits[label, *roles] += 1
    return nodes


def _add_relation(label: str, candidates: list[list[Hashable]], labels: Standoff) -> None:
    """`candidates` are, for each node, the annotations that have its id."""
    if len(candidates) != 2 or not all(keys and keys[0] in labels for keys in candidates):
        labels.warnings["relations that do not join two mentions skipped"] += 1
    elif any(keys[1:] for keys in candidates):
        labels.warnings["relations that name an id of several annotations skipped"] += 1
    else:
        labels.add_relation(candidates[0][0], candidates[1][0], label)
