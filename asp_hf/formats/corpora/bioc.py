"""BioC: documents of passages with their offsets. The XML is read by giving it the shape of the JSON form."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from ...processing.document import DataError, Document
from ..offsets import Mark
from ..records import Record
from ..standoff import Standoff
from ..text_file import TextFile

_COLLECTION = re.compile(rb"<(?:!DOCTYPE\s++)?collection\b")
_Part = Mapping[str, Any]


def recognises_xml(file: TextFile) -> bool:
    head = file.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and _COLLECTION.search(head) is not None


def read_xml(file: TextFile) -> Iterator[Record]:
    """The file declares its own encoding, unless the user names one."""
    try:
        elements = ElementTree.iterparse(file.binary, ["end"], ElementTree.XMLParser(encoding=file.options.encoding))
        documents = (element for _, element in elements if element.tag == "document")
        for number, element in enumerate(documents, start=1):
            fields = _as_json(element, ("passage", "sentence"))
            yield Record(fields, f"{file.name}, document {number}", file.warnings)
            element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{file.name}: invalid XML, or in need of --encoding: {error}") from None


def recognises(record: Record) -> bool:
    return "passages" in record.fields or record.first_item_has("documents", "passages")


def parse(record: Record) -> Iterator[Document]:
    """A record is a document, or a collection of them."""
    if "documents" in record.fields:
        yield from (_read_document(document, record) for document in record.list_of("documents"))
    else:
        record.read_keys |= {"passages", "annotations", "relations"}
        yield _read_document(record.fields, record)


def _as_json(element: ElementTree.Element, levels: tuple[str, ...]) -> dict[str, Any]:
    """A document, passage or sentence. `levels` are the kinds of part below it."""
    fields: dict[str, Any] = {
        "id": element.findtext("id"),
        "offset": element.findtext("offset"),
        "annotations": [_item_as_json(item, "location") for item in element.findall("annotation")],
        "relations": [_item_as_json(item, "node") for item in element.findall("relation")],
    }
    if (text := element.findtext("text")) is not None:
        fields["text"] = text
    if levels:
        fields[f"{levels[0]}s"] = [_as_json(part, levels[1:]) for part in element.findall(levels[0])]
    return fields


def _item_as_json(item: ElementTree.Element, child: str) -> dict[str, Any]:
    infons = {infon.get("key"): (infon.text or "").strip() for infon in item.findall("infon")}
    children = [each.attrib for each in item.findall(child)]
    return {"id": item.get("id"), "infons": infons, "text": item.findtext("text"), f"{child}s": children}


def _read_document(document: _Part, record: Record) -> Document:
    passages = document["passages"]
    parts = [part for passage in passages for part in (passage, *(passage.get("sentences") or []))]
    texts = sorted((part for part in parts if part.get("text")), key=_offset)
    annotations = [item for part in (document, *parts) for item in part.get("annotations") or []]
    labels = Standoff(record.warnings)
    marks = sorted(_marks(annotations, labels), key=lambda mark: min(mark.pieces))[::-1]
    for part, following in zip(texts, [*texts[1:], None], strict=False):
        inside = []
        while marks and (following is None or min(marks[-1].pieces)[0] < _offset(following)):
            inside.append(mark := marks.pop())
            mark.pieces = [(start - _offset(part), end - _offset(part)) for start, end in mark.pieces]
        labels.add_text(part["text"], inside, at=_offset(part))
    if marks:
        raise DataError("there are annotations but no text")
    for relation in (item for part in (document, *parts) for item in part.get("relations") or []):
        _add_relation(relation, labels)
    return labels.to_document(None if document.get("id") is None else str(document["id"]).strip())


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


def _add_relation(relation: _Part, labels: Standoff) -> None:
    infons, keys = relation.get("infons") or {}, [node["refid"] for node in relation.get("nodes") or []]
    if len(keys) == 2 and all(key in labels for key in keys):
        label = infons.get("type") or infons.get("relation") or infons.get("relation type") or "relation"
        labels.add_relation(keys[0], keys[1], label)
    else:
        labels.warnings["relations that do not join two mentions skipped"] += 1
