"""HTML, through inscriptis: the title and the text, even that of a closed tab or menu."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...processing.document import Document
from ..text_file import TextFile
from .whole_file import PARAGRAPH_BREAK, TEXT_SUFFIXES, document_of, reading

SUFFIXES = (".html", ".htm", ".xhtml")
_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+<(?:!doctype\s++)?html[\s>]")
_UNSHOWN = ("script", "style", "template", "title")
# As paragraphs, the cells of a table follow each other. Drawn side by side, their lines would be mixed.
_AS_PARAGRAPHS = ("table", "caption", "tr", "td", "th", "li", "dt", "dd", "option", "button", "section", "nav")
_BLANK_LINES = re.compile(r"\n[^\S\n]*+\n\s*+")


def recognises(file: TextFile) -> bool:
    return file.suffix in SUFFIXES or (file.suffix not in TEXT_SUFFIXES and _START.match(file.head) is not None)


def read(file: TextFile) -> Iterator[Document]:
    """The page declares its own encoding, unless the user names one."""
    with reading(file, "web page"):
        from w3lib.encoding import html_body_declared_encoding, read_bom

        encoding = file.options.encoding or read_bom(file.head)[0] or html_body_declared_encoding(file.head)
        file.options = replace(file.options, encoding=encoding)
        text = text_of(file.read())
    yield document_of(file, text)


def text_of(markup: str) -> str:
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    if (root := etree.fromstring(markup.encode(), parser)) is None:
        return ""
    if fatal := parser.error_log.filter_from_fatals():  # The parser has dropped the rest of the page.
        raise ValueError(fatal[0].message)
    title = " ".join(root.findtext("head/title", "").split())
    etree.strip_elements(root, *_UNSHOWN, with_tail=False)
    for element in root.iter(*_AS_PARAGRAPHS):
        element.tag = "p"
    body = Inscriptis(root, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    return _BLANK_LINES.sub(PARAGRAPH_BREAK, title + PARAGRAPH_BREAK + body).strip()
