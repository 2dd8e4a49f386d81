"""PDF, through PDFium, with the place of each page in the text."""

from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

import regex

from ...processing.document import DataError, Document, Span
from ..text_file import TextFile
from .whole_file import PARAGRAPH_BREAK, check_length, document_of, reading

# PDFium joins the halves of a word that is broken at the end of a line, and leaves this in place of the hyphen.
_BREAK = "\ufffe"
_BREAK_IN_A_WORD = regex.compile(_BREAK + r"(?=\p{Ll})")


def recognises(file: TextFile) -> bool:
    return file.suffix == ".pdf" or file.head.startswith(b"%PDF-")


def read(file: TextFile) -> Iterator[Document]:
    with reading(file, "PDF"):
        texts = list(_page_texts(file))
    starts = accumulate((len(text + PARAGRAPH_BREAK) for text in texts), initial=0)
    pages = [Span(start, start + len(text)) for start, text in zip(starts, texts, strict=False)]
    file.warnings["pages without text, which may be scans"] += texts.count("")
    yield document_of(file, PARAGRAPH_BREAK.join(texts), pages=pages)


def _page_texts(file: TextFile) -> Iterator[str]:
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(file.seekable())
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise DataError(f"{file.name}: this is locked with a password; save a copy without one") from None
        raise
    length = 0
    with closing(pdf):
        for page in pdf:
            with closing(page):
                text = page.get_textpage().get_text_range()
            check_length(file, length := length + len(text))
            yield _BREAK_IN_A_WORD.sub("", text).replace(_BREAK, "-").replace("\r\n", "\n").strip()
