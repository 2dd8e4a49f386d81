"""The table of formats. To add one, write a module that recognises and reads it, and give it a row."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass

from ..processing.document import Document
from .columns import conll, conll2012, conllu
from .corpora import bioc, dygie, hub_layouts, pubtator, spert
from .documents import mail, pdf, web_page, word
from .documents.whole_file import TEXT_SUFFIXES
from .native import inline, jsonl, plain_text
from .records import Record, read_json, recognises_json
from .tables import delimited, excel, findings, parquet
from .text_file import TextFile
from .tools import brat, doccano, label_studio, prodigy, spacy_data, webanno


@dataclass(frozen=True)
class Writer:
    """`write` gives the lines, and counts what it loses. It sees only what the format `holds`; None is everything."""

    write: Callable[[Iterable[Document], Counter[str]], Iterator[str]]
    holds: Set[str] | None = None


@dataclass(frozen=True)
class FileFormat:
    """A kind of file.

    Attributes:
        read: Gives documents, or records, each of which goes on to a `RecordFormat`.
        suffixes: A file with one of these that no format recognises is read as this one, so that its fault is named.
        has_records: Whether the user may name a `RecordFormat` for such a file.
    """

    read: Callable[[TextFile], Iterator[Document | Record]]
    recognises: Callable[[TextFile], bool] | None = None
    suffixes: tuple[str, ...] = ()
    has_records: bool = False
    writer: Writer | None = None


@dataclass(frozen=True)
class RecordFormat:
    """A layout of one JSON object or row.

    Attributes:
        merge: Joins the documents of records that are about the same text.
    """

    parse: Callable[[Record], Iterator[Document]]
    recognises: Callable[[Record], bool]
    merge: Callable[[Iterable[tuple[Record, Document]]], Iterator[Document]] | None = None
    writer: Writer | None = None


# The first row that recognises a file or a record wins. Those that look at bytes come before those that decode text.
FORMATS: dict[str, FileFormat | RecordFormat] = {
    "parquet": FileFormat(parquet.read, parquet.recognises, (".parquet",), has_records=True),
    "excel": FileFormat(excel.read, excel.recognises, excel.SUFFIXES, has_records=True),
    "pdf": FileFormat(pdf.read, pdf.recognises, (".pdf",)),
    "word": FileFormat(word.read, word.recognises, (".docx",)),
    "html": FileFormat(web_page.read, web_page.recognises, web_page.SUFFIXES),
    "mail": FileFormat(mail.read, mail.recognises, (".eml",)),
    "bioc": FileFormat(bioc.read_xml, bioc.recognises_xml),
    "brat": FileFormat(brat.read, brat.recognises, (".ann",)),
    "json": FileFormat(read_json, recognises_json, (".json", ".jsonl", ".ndjson", ".jsonlines"), has_records=True),
    "webanno": FileFormat(webanno.read, webanno.recognises),
    "pubtator": FileFormat(pubtator.read, pubtator.recognises, (".pubtator",)),
    "conll2012": FileFormat(
        conll2012.read, conll2012.recognises, (".conll2012",), writer=Writer(conll2012.write, conll2012.HOLDS)
    ),
    "conll": FileFormat(conll.read, conll.recognises, conll.SUFFIXES, writer=Writer(conll.write, conll.HOLDS)),
    "conllu": FileFormat(conllu.read, conllu.recognises, (".conllu",)),
    "csv": FileFormat(
        delimited.read, delimited.recognises, delimited.SUFFIXES, True, Writer(findings.write, findings.HOLDS)
    ),
    "inline": FileFormat(inline.read, inline.recognises),
    "text": FileFormat(plain_text.read_whole, suffixes=TEXT_SUFFIXES),
    "lines": FileFormat(plain_text.read_lines),
    "label-studio": RecordFormat(label_studio.parse, label_studio.recognises, label_studio.merge),
    "gliner": RecordFormat(hub_layouts.parse_gliner, hub_layouts.recognises_gliner),
    "spacy": RecordFormat(spacy_data.parse, spacy_data.recognises),
    "prodigy": RecordFormat(prodigy.parse, prodigy.recognises, prodigy.merge),
    "spert": RecordFormat(spert.parse, spert.recognises, writer=Writer(spert.write, spert.HOLDS)),
    "tags": RecordFormat(hub_layouts.parse_tags, hub_layouts.recognises_tags),
    "doccano": RecordFormat(doccano.parse, doccano.recognises, doccano.merge),
    "jsonl": RecordFormat(jsonl.parse, jsonl.recognises, writer=Writer(jsonl.write)),
    "bioc-json": RecordFormat(bioc.parse, bioc.recognises),
    "litbank": RecordFormat(hub_layouts.parse_litbank, hub_layouts.recognises_litbank),
    "ontonotes": RecordFormat(hub_layouts.parse_ontonotes, hub_layouts.recognises_ontonotes),
    "dygie": RecordFormat(dygie.parse, dygie.recognises, writer=Writer(dygie.write, dygie.HOLDS)),
}
DOCUMENT_FORMATS = ("pdf", "word", "html", "mail")
