import gzip
import io
import random
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from office_files import five_kinds, mail, pdf, word
from pyarrow import parquet

from asp_hf import DataError, Document, Span
from asp_hf.formats import read_documents, write_documents
from asp_hf.formats.documents import whole_file
from asp_hf.formats.tables import parquet as parquet_format
from asp_hf.formats.text_file import Options, open_text
from asp_hf.render import render

SENTENCE = "Søren met José in Kraków."
FILES = {
    "a.pdf": pdf(SENTENCE),
    "a.docx": word(SENTENCE),
    "a.html": f"<!DOCTYPE html><p>{SENTENCE}".encode(),
    "a.eml": bytes(mail(SENTENCE)),
}


def paragraphs(documents):
    (document,) = documents
    return document.text.split("\n\n")


def test_a_finding_in_a_pdf_says_its_page(read, tmp_path, caplog):
    (document,) = read("a.pdf", pdf("Ana left.", "", SENTENCE))
    assert [document.text_of(page) for page in document.pages] == ["Ana left.", "", SENTENCE]
    assert "a.pdf: pages without text, which may be scans: 1" in caplog.text
    start = document.text.index("Søren")
    document.entities = [Span(0, 3, "PER"), Span(start, start + 5, "PER")]
    assert [entity["page"] for entity in document.to_dict()["entities"]] == [1, 3]
    write_documents([document], tmp_path / "a.jsonl")
    assert list(read_documents(tmp_path / "a.jsonl")) == [document]


def test_a_word_broken_at_the_end_of_a_line_is_whole(read):
    assert paragraphs(read("a.pdf", pdf("She joined the uni-\nversity of Baden-\nBaden."))) == [
        "She joined the university of Baden-Baden."
    ]


def test_word_gives_headers_tables_and_accepted_changes(read):
    def change(file):
        file.sections[0].header.paragraphs[0].text = "Head"
        file.sections[0].footer.paragraphs[0].text = "Foot"
        left, right = file.add_table(1, 2).rows[0].cells
        left.text, right.text = "Ana", "Oslo"
        edits = "<w:del><w:r><w:delText>Bo</w:delText></w:r></w:del><w:ins><w:r><w:t>Cy</w:t></w:r></w:ins>"
        file.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{edits}<w:r><w:t>rus</w:t></w:r></w:p>"))

    assert paragraphs(read("a.docx", word(SENTENCE, change))) == ["Head", SENTENCE, "Ana", "Oslo", "Cyrus", "Foot"]


def rewritten(content, old, new):
    with ZipFile(io.BytesIO(content)) as source, ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return stream.getvalue()


def test_word_is_read_in_strict_open_xml(read):
    content = FILES["a.docx"]
    for name in (b"wordprocessingml", b"officeDocument"):
        content = rewritten(content, b"schemas.openxmlformats.org/%s/2006" % name, b"purl.oclc.org/ooxml/%s" % name)
    assert paragraphs(read("a.docx", content)) == [SENTENCE]


def test_html_gives_its_text_without_scripts_and_styles(read):
    page = """<html><head><title>News</title><style>p {color: red}</style></head><body><script>var Ana</script>
        <!-- Bo --><p>Jos&#233; <b>Li</b>ma
        left.</p>
        <table><tr><td>Ana<td>Oslo</table><ul><li>One<li>Two</ul></body></html>"""
    assert paragraphs(read("a.html", page)) == ["News", "José Lima left.", "Ana", "Oslo", "One", "Two"]


def test_html_is_read_in_the_encoding_that_it_declares(read):
    assert paragraphs(read("a.htm", '<meta charset="iso-8859-1"><p>José’s'.encode("cp1252"))) == ["José’s"]
    assert paragraphs(read("a.html", "<p>José".encode("utf-16"))) == ["José"]
    assert paragraphs(read("a.html", "<p>José".encode("cp1252"), encoding="cp1252")) == ["José"]


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_mail_is_decoded(read, cte, charset, subtype):
    content = bytes(mail(SENTENCE, "Grüße", cte=cte, charset=charset, subtype=subtype))
    for saved in (content, content.replace(b"\n", b"\r\n")):
        assert paragraphs(read("a.eml", saved)) == ["From: Søren Berg <sb@example.org>", "Subject: Grüße", SENTENCE]


def test_mail_is_read_once_with_what_it_forwards(read, caplog):
    message = mail("Ana left.")
    message.add_alternative("<p>Ana left.</p>", subtype="html")
    message.add_attachment(b"\0", "image", "png", filename="a.png")
    message.add_attachment(mail("Bo came.", "Old", "bo@example.org"))
    assert paragraphs(read("a.eml", bytes(message)))[2:] == [
        "Ana left.",
        "From: bo@example.org",
        "Subject: Old",
        "Bo came.",
    ]
    assert "a.eml: attachments skipped: 1" in caplog.text


@pytest.mark.parametrize("boundary", ["--=_Part_1", '"--=_Part_1"', "--=_Part_1; type=text/plain"])
def test_the_boundary_of_a_mail_needs_no_quotes(read, boundary):
    part = "Content-Type: text/plain; charset=latin1 (Western)\n\nJosé left."
    content = f"Content-Type: multipart/mixed;\n boundary={boundary}\n\n----=_Part_1\n{part}\n----=_Part_1--\n"
    assert paragraphs(read("a.eml", content.encode("latin1"))) == ["José left."]


@pytest.mark.parametrize("name", FILES)
def test_a_document_is_read_compressed_and_in_capitals(read, name):
    assert paragraphs(read(f"{name.upper()}.gz", gzip.compress(FILES[name])))[-1] == SENTENCE


@pytest.mark.parametrize("name", ["a.pdf", "a.html", "a.eml"])
def test_a_document_is_known_without_its_suffix(read, name):
    assert paragraphs(read("a", FILES[name]))[-1] == SENTENCE


def test_a_file_read_as_text_keeps_its_markup(read):
    assert read("a.txt", FILES["a.html"], format="text")[0].text == FILES["a.html"].decode()


def test_a_mixed_folder_or_archive_is_read_whole_but_for_our_own_page(tmp_path):
    folder = five_kinds(tmp_path / "mixed")
    (folder / "found.html").write_text(render(Document("Ana")).html, encoding="utf-8")
    for source in (folder, Path(shutil.make_archive(str(folder), "zip", folder))):
        ids = [document.id for document in read_documents(source)]
        assert ids == ["note.eml", "page.html", "plain", "report.docx", "report.pdf"]


def test_guidelines_beside_labelled_data_are_no_example(tmp_path, caplog):
    (tmp_path / "guidelines.pdf").write_bytes(FILES["a.pdf"])
    (tmp_path / "train.conll").write_text("Oslo B-LOC\nwon O\n")
    assert [document.text for document in read_documents(tmp_path)] == ["Oslo won"]
    assert "stray files skipped ('guidelines.pdf')" in caplog.text


def locked_pdf():
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<00> <00>]" % (
        b"ab" * 32,
        b"cd" * 32,
    )
    return FILES["a.pdf"].replace(b"trailer\n<<", b"trailer\n<< " + lock)


FAULTS = [
    ("a.pdf", pdf(""), "this has no text; if it is a scan"),
    ("a.pdf", locked_pdf(), "this is locked with a password"),
    ("a.pdf", FILES["a.pdf"][:200], "this is not a readable PDF"),
    ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "this is locked with a password"),
    ("a.docx", FILES["a.docx"][:-100], "this is not a readable Word file"),
    ("a.docx", rewritten(FILES["a.docx"], b"document.main", b"sheet.main"), "another kind of Office file"),
    ("a.html", "<p>José".encode("cp1252"), "name its encoding"),
    ("a.html", b"<script>draw()</script>", "this has no text"),
    ("a.eml", b"Subject: Hi\n\nJos\xe9", "name its encoding"),
    ("a.eml", "Subject: Hi\n\nAna".encode("utf-16-le"), "saved as UTF-16"),
    ("a.eml", b"Content-Type: application/pkcs7-mime\n\nAAAA", "this is encrypted"),
    ("a.eml", b"Content-Type: multipart/mixed; boundary=x\n\nAna", "the boundary between its parts is missing"),
    ("a.eml", b"Content-Transfer-Encoding: base64\n\nQW5hI", "its base64 is cut short"),
    ("a.doc", b"", "save it as .docx"),
]


@pytest.mark.parametrize(("name", "content", "message"), FAULTS, ids=[f"{name} {cause}" for name, _, cause in FAULTS])
def test_what_cannot_be_read_is_refused_by_name(read, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read(name, content)


@pytest.mark.parametrize("name", FILES)
def test_a_missing_library_names_the_extra(read, monkeypatch, name):
    for module in ("pypdfium2", "docx.opc.package", "w3lib.encoding"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DataError, match=rf"{name}.*asp-hf\[documents\]"):
        read(name, FILES[name])


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.eml"])
def test_a_document_over_the_limit_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(whole_file, "MOST_CHARACTERS", 20)
    with pytest.raises(DataError, match=f"{name}: a document may hold 20 characters"):
        read(name, FILES[name])


@pytest.mark.parametrize("name", FILES)
def test_damage_ends_in_a_document_or_an_error_that_names_the_file(read, name):
    generator, content = random.Random(0), FILES[name]
    for _ in range(25):
        place = generator.randrange(len(content))
        try:
            assert read(name, content[:place] + generator.randbytes(2) + content[place + generator.choice([2, 500]) :])
        except DataError as error:
            assert name in str(error)


def test_a_small_parquet_file_gives_no_huge_batch(tmp_path):
    column = pa.DictionaryArray.from_arrays([0] * 1000, ["a" * 3_000_000])
    parquet.write_table(pa.table({"text": column}), path := tmp_path / "a.parquet", store_schema=False)
    with open_text(path, Options()) as file, parquet_format.opened(file) as source:
        assert 3_000_000 < next(parquet_format.batches(source, file)).nbytes < 200_000_000
