"""Mail, through Python's `email`: who wrote to whom about what, and the decoded body."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

from ...processing.document import DataError, Document
from ..limits import MOST_CHARACTERS
from ..text_file import TextFile
from . import web_page
from .whole_file import PARAGRAPH_BREAK, TEXT_SUFFIXES, check_length, document_of, reading

_HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# A mail folder's files have no suffix. They start with headers, among which is one that only mail has.
_START = re.compile(rb"(?i)(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(?:message-id|mime-version|received):")
_UNQUOTED_BOUNDARY = re.compile(r'(?i);\s*+boundary=([^\s";]++)')


class _Message(EmailMessage):
    def get_boundary(self, failobj: Any = None) -> Any:
        """Mail programs write `boundary=--=_Part_1` without the quotes that it needs, and Python cuts it at the `=`."""
        header = next((value for name, value in self.raw_items() if name.lower() == "content-type"), "")
        return found[1] if (found := _UNQUOTED_BOUNDARY.search(header)) else super().get_boundary(failobj)


def recognises(file: TextFile) -> bool:
    return file.suffix == ".eml" or (file.suffix not in TEXT_SUFFIXES and _START.match(file.head) is not None)


def read(file: TextFile) -> Iterator[Document]:
    with reading(file, "mail"):
        content = file.binary.read(MOST_CHARACTERS + 1)
        check_length(file, len(content))
        if b"\0" in content[:4]:
            raise ValueError("it is binary, or was saved as UTF-16; save it from a mail program")
        message = message_from_bytes(content.removeprefix(BOM_UTF8).lstrip(), _Message, policy=policy.default)
        text = PARAGRAPH_BREAK.join(_message_texts(message, file))
    yield document_of(file, text)


def _message_texts(message: Any, file: TextFile) -> list[str]:
    """Each header is a paragraph, so that no name or sentence runs from one into the next."""
    headers = [f"{name}: {value}" for name in _HEADERS for value in message.get_all(name, []) if value]
    if any("\ufffd" in header for header in headers):
        file.warnings["headers with characters that could not be decoded"] += 1
    return headers + _texts(message, file)


def _texts(part: Any, file: TextFile) -> list[str]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise DataError(f"{file.name}: this is encrypted or sealed; save it from a mail program that can open it")
    if kind == "message/rfc822":
        return _message_texts(part.get_content(), file)
    if part.get_content_maintype() == "multipart":
        if not part.is_multipart():
            raise ValueError("the boundary between its parts is missing")
        choices = (_texts(each, file) for each in part.get_payload())
        if kind == "multipart/alternative":  # These say the same, the plainest first.
            return next(filter(None, choices), [])
        return [text for texts in choices for text in texts]
    if kind not in ("text/plain", "text/html") or part.is_attachment():
        file.warnings["attachments skipped"] += 1
        return []
    text = _decoded(part, file)
    text = web_page.text_of(text) if kind == "text/html" else text.replace("\r\n", "\n").strip()
    return [text] if text else []


def _decoded(part: Any, file: TextFile) -> str:
    """A part declares its own encoding. `--encoding` is for those that do not."""
    from w3lib.encoding import resolve_encoding

    content, declared = part.get_payload(decode=True), part.get_content_charset()
    if any("Base64Length" in type(defect).__name__ for defect in part.defects):
        raise ValueError("its base64 is cut short")
    encoding = (resolve_encoding(declared) if declared else None) or file.options.encoding or "UTF-8"
    try:
        return str(content.decode(encoding))
    except UnicodeError:
        remedy = "" if declared else "; name its encoding, as in --encoding cp1252"
        raise DataError(f"{file.name}: the body is not {encoding} text{remedy}") from None
