"""One limit on a document's size holds in every reader. The tests lower it."""

import gzip
import json
import tracemalloc

import pytest
from format_samples import bioc, bioc_passage, parquet, workbook
from one_sentence import conllu_row, lines

from asp_hf.formats import limits, text_file
from asp_hf.formats.tables import excel
from asp_hf.processing.document import DataError

LONG = "a" * 60_000
MANY = 4500


@pytest.fixture
def low_limit(monkeypatch):
    for module in (limits, text_file):
        monkeypatch.setattr(module, "MOST_CHARACTERS", 30_000)
    monkeypatch.setattr(limits, "MOST_PARTS", 4000)
    monkeypatch.setattr(excel, "MOST_PARTS", 4000)
    monkeypatch.setattr(excel, "_CHUNK", 500)


TOO_LARGE = {
    "line.txt": LONG,
    "lines.txt": "a\n" * 30_000,
    "a.jsonl": lines({"text": LONG}),
    "words.jsonl": lines({"tokens": ["a"] * MANY}),
    "cell.csv": 'id,text\n1,"' + (LONG[:999] + "\n") * 60 + '"\n',
    "a.parquet": parquet({"text": LONG}),
    "a.xlsx": workbook(Sheet=[["text"], [LONG[:32_000]]]),
    "text.xml": bioc(bioc_passage(0, LONG)),
    "elements.xml": bioc("<a/>" * MANY),
    "a.pubtator": "1|t|a\n" + f"1|a|{LONG[:999]}\n" * 60,
    "a.conll": "-DOCSTART- O\n\n" + "a O\n" * MANY,
    "tags.xlsx": workbook(Sheet=[["word", "tag"], *[["a", "B-X"]] * MANY]),
    "a.conllu": conllu_row(1, "a") * MANY,
    "a.conll2012": "#begin document (a)\n" + "0\ta\t-\n" * MANY + "#end document\n",
    "a.ann": "#1\tnote\n" * MANY,
    "webanno.tsv": "#FORMAT=WebAnno TSV 3.3\n" + "#Text=a\n" * MANY,
}
OF_MANY_DOCUMENTS = {
    "a.jsonl": lines({"text": LONG[:50]}) * MANY,
    "a.csv": "text,note\n" + ",no text\n" * MANY + f"{LONG[:50]},\n" * MANY,
    "a.conll": "a B-X\nb O\n\n" * MANY,
    "a.pubtator": "".join(f"{number}|t|{LONG[:50]}\n\n" for number in range(MANY)),
    "a.xml": "<collection>" + f"<document>{bioc_passage(0, LONG[:50])}</document>" * MANY + "</collection>",
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_document_past_the_limit_is_refused(read, low_limit, name):
    with pytest.raises(DataError, match=rf"{name}.*(hold 30,000 characters|made of 4,000 lines)"):
        read(name, TOO_LARGE[name])


@pytest.mark.parametrize("name", OF_MANY_DOCUMENTS)
def test_the_limit_is_not_on_the_file(read, low_limit, name):
    assert len(read(name, OF_MANY_DOCUMENTS[name])) == MANY


def test_millions_of_blank_lines_take_no_more_memory_than_their_characters(read):
    content = gzip.compress(b"\n" * 5_000_000)
    tracemalloc.start()
    documents = read("a.txt.gz", content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert documents == []
    assert peak < 30_000_000


def test_json_of_nothing_but_brackets_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(DataError, match="6,000,000 lists and objects"):
        read("a.json", "[" + "{}," * 6_000_000 + "{}]")


def test_empty_cells_far_to_the_right_are_not_converted(read, monkeypatch):
    seen, row_of = [], excel.table.row_of
    monkeypatch.setattr(excel.table, "row_of", lambda number, cells: row_of(number, seen.extend(cells) or cells))
    (document,) = read("a.xlsx", workbook(Sheet=[["text"], {"A": "Ana left.", "XFD": ""}]))
    assert (document.text, seen) == ("Ana left.", ["text", "Ana left."])
