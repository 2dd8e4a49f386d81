"""Word's `.docx`, through python-docx."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from ...processing.document import DataError, Document
from ..text_file import TextFile
from .whole_file import PARAGRAPH_BREAK, check_length, document_of, reading

_MOST_UNPACKED_BYTES = 500_000_000  # Pictures included.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # Word wraps a file in its older container to encrypt it.
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"  # "Strict Open XML" has the same elements.
_PARTS = ("header", "document.main", "footnotes", "endnotes", "footer")
# A text box is stored twice, once for older programs, and moved text stays at its old place until that is accepted.
_IS_SHOWN = "not(ancestor::*[local-name() = 'Fallback'] or ancestor::w:moveFrom)"


def recognises(file: TextFile) -> bool:
    return file.suffix == ".docx"


def read(file: TextFile) -> Iterator[Document]:
    """Headers, the body with its tables and text boxes, notes and footers, as if tracked changes were accepted."""
    if file.head.startswith(_OLD_CONTAINER):
        raise DataError(f"{file.name}: this is locked with a password, or is a .doc file; save it as a plain .docx")
    with reading(file, "Word file"):
        parts = _parts(file)
        texts = [_text(part.blob) for kind in _PARTS for part in parts if part.content_type.endswith(f".{kind}+xml")]
    # Each section may have its own copy of a header.
    yield document_of(file, PARAGRAPH_BREAK.join(filter(None, dict.fromkeys(texts))))


def _parts(file: TextFile) -> list[Any]:
    from docx.opc.package import OpcPackage

    stream = file.seekable()
    members = ZipFile(stream).infolist()
    check_length(file, sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels"))))
    if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
        raise DataError(f"{file.name}: a Word file may unpack to {_MOST_UNPACKED_BYTES:,} bytes")
    parts = list(OpcPackage.open(stream).iter_parts())
    if not any(part.content_type.endswith(".document.main+xml") for part in parts):
        raise ValueError("it is another kind of Office file")
    return parts


def _text(xml: bytes) -> str:
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsmap, qn

    root = parse_xml(xml.replace(_STRICT_NAMESPACE, nsmap["w"].encode()))
    paragraphs: dict[Any, str] = {}
    for run in root.getroottree().xpath(f"//w:r[{_IS_SHOWN}]", namespaces={"w": root.nsmap[root.prefix]}):
        paragraph = next(run.iterancestors(qn("w:p")), None)
        paragraphs[paragraph] = paragraphs.get(paragraph, "") + run.text
    return PARAGRAPH_BREAK.join(filter(None, map(str.strip, paragraphs.values())))
