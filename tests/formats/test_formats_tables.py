"""Tables of texts in, and a table of findings out."""

import csv
import gzip
import io
import re
import sys

import numpy as np
import pandas as pd
import pytest
from format_samples import OF_TEXTS, WITH_ENTITIES, parquet, workbook
from one_sentence import ENTITIES, TEXT, entities, lines

from asp_hf.formats import formula_safe, load_dataset, read_documents, write_documents
from asp_hf.processing.document import DataError, Document, Relation, Span

FIRST, SECOND = "Ana left Oslo, Norway.", 'Bo said "no"; twice.'
ROWS = [["id", "text"], ["007", FIRST], ["b", SECOND]]
EXPECTED = [("007", FIRST), ("b", SECOND)]


def saved(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def texts(documents):
    return [(document.id, document.text) for document in documents]


@pytest.mark.parametrize("name", OF_TEXTS)
def test_a_text_a_row(read, name):
    assert texts(read(name, OF_TEXTS[name])) == [("7", TEXT)]


LAYOUTS = {
    "plain": ROWS,
    "title": [["Text"], [], *ROWS],
    "notes": [["# Exported: 2024, May"], ["Source", "Oslo"], [], *ROWS],
    "empty rows": [*ROWS[:2], [], ["", ""], ROWS[2], ["", " "]],
    "offset": [[], *(["", *row] for row in ROWS)],
    "reversed": [row[::-1] for row in ROWS],
    "other names": [["Doc ID ", "BODY"], *ROWS[1:]],
    "other columns": [[*ROWS[0], "words", "blood"], *([*row, "4", "O"] for row in ROWS[1:])],
    "joined": [*ROWS[:2], ROWS[0], ROWS[2]],
    "total": [*ROWS, ["Total"]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tables_as_people_save_them(read, layout):
    rows = LAYOUTS[layout]
    assert texts(read("a.xlsx", workbook(notes=[["Exported today"]], data=rows))) == EXPECTED
    for separator in ",;\t|":
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
            assert texts(read("a.csv", saved(rows, delimiter=separator, quoting=quoting))) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", 'id, text\n1, "Oslo, Norway"\n', [("1", "Oslo, Norway")]),
        ("a.csv", 'sep=;\ntext;id\n"Two\r\n\r\nlines";x\n', [("x", "Two\r\n\r\nlines")]),
        (
            "a.csv",
            'text\nOslo, Norway\n"Hi," I said\n"a, b"\n',
            [("1", "Oslo, Norway"), ("2", '"Hi," I said'), ("3", "a, b")],
        ),
        ("a.tsv", 'id\ttext\n1\t"Hi\n2\t"No" he said\n', [("1", '"Hi'), ("2", '"No" he said')]),
        ("piped", "id,text\n1,Oslo won.\n", [("1", "Oslo won.")]),
        ("a.csv", "id,text\n", []),
    ],
)
def test_separators_and_quotes(read, name, content, expected):
    assert texts(read(name, content)) == expected


def test_the_text_column_may_be_named(read):
    rows = [["ticket_id", "text", "Case Notes"], ["7", "no", TEXT]]
    record = {"id": 7, "text": "no", "Case Notes": TEXT}
    files = {"a.csv": saved(rows), "a.xlsx": workbook(a=rows), "a.parquet": parquet(record), "a.jsonl": lines(record)}
    for name, content in files.items():
        assert texts(read(name, content, text_column="Case Notes")) == [("7", TEXT)]
        with pytest.raises(DataError, match="'Notes'"):
            read(name, content, text_column="Notes")


def test_every_sheet_is_read_and_skipped_rows_are_counted(read, caplog):
    content = workbook(a=[["text", "n"], ["Hi", 1], [None, 2]], b=[["text"], [1984]], notes=[["Hello"]])
    assert texts(read("a.xlsx", content)) == [("1", "Hi"), ("3", "1984")]
    assert "rows without a text skipped: 1" in caplog.text
    assert "sheets without a column of texts skipped ('notes'): 1" in caplog.text


@pytest.mark.parametrize("name", [name for name in WITH_ENTITIES | OF_TEXTS if name.endswith(".csv")])
@pytest.mark.parametrize("opening", ["```", "```csv"])
def test_a_markdown_fence_around_a_table_is_no_part_of_it(read, name, opening, caplog):
    content = (WITH_ENTITIES | OF_TEXTS)[name]
    (fenced,), (plain,) = read(name, f"{opening}\n{content}```\n"), read(name, content)
    assert (fenced.id, fenced.text, fenced.entities) == (plain.id, TEXT, plain.entities)
    assert not caplog.text


def test_backticks_inside_a_table_are_text(read):
    assert texts(read("a.csv", "text,id\n```\n")) == [(None, "```")]
    assert texts(read("a.csv", '```\ntext\n"Run\n```\nls"\n```\n')) == [("1", "Run\n```\nls")]


@pytest.mark.parametrize(("row", "empty_texts"), [("-,,", []), ("9,[],[]", [""])])
def test_lists_of_words_below_a_row_without_any(read, row, empty_texts, caplog):
    *empty, document = read("a.csv", WITH_ENTITIES["pandas.csv"].replace("\n", f"\n{row}\n", 1))
    assert (document.text, entities(document)) == (TEXT, ENTITIES)
    assert [each.text for each in empty] == empty_texts
    assert ("rows without a text skipped: 1" in caplog.text) == (not empty_texts)


def test_a_word_may_look_like_a_list(read):
    assert read("a.csv", "token,tag\n['a'],O\nin,O\nOslo,B-LOC\n")[0].text == "['a'] in Oslo"


def test_a_data_frame_is_a_table():
    frame = pd.DataFrame({"id": [1.0, 2.0, None], "Text": [FIRST, None, SECOND]})
    assert texts(read_documents(frame)) == [("1", FIRST), (None, SECOND)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "id,notes\n1,Oslo won.\n2,review\n",
            "line 1: expected a header with a column 'text', found ['id', 'n",
        ),
        ("a.csv", "Oslo won.\nAna left.\n", "say --format lines"),
        (
            "a.csv",
            "body,comment\nHi there,So long\n",
            "line 1: the text may be in 'body' or 'comment'; name one with --t",
        ),
        ("a.csv", "id,text\n1,Hi\n2,Oslo, Norway\n", "line 3: the header has 2 columns, but this row has 3"),
        ("a.csv", 'id,text\n1,"Hi\n2,Oslo\n', "line 2: the quotes of this row do not match"),
        ("a.csv", 'text,x\nHi,"[{""start"": 0"\n', "line 2: the list in the column 'x' is broken or cut short"),
        (
            "a.csv",
            "tokens,tags\n['Hi'],['O']\nOslo,['B-LOC']\n['So'],['O']\n",
            "line 3: the column 'tokens' must hold a list, such as ['Ana', 'left']",
        ),
        ("a.xlsx", "id,text\n", "this is not a readable Excel workbook"),
        ("a.xlsx", workbook(a=[["id", "notes"]]), "sheet 'a', row 1: expected a header"),
        ("a.parquet", "id,text\n", "this is not a readable Parquet file"),
    ],
    ids=range(10),
)
def test_a_fault_is_named_with_its_place(read, name, content, message):
    with pytest.raises(DataError, match=f"{re.escape(name)}.*{re.escape(message)}"):
        read(name, content)


def test_excel_names_its_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(DataError, match=re.escape("asp-hf[excel]")):
        read("a.xlsx", OF_TEXTS["texts.xlsx"])


def test_everything_survives_json_lines_a_dataset_and_parquet(tmp_path):
    asked = {"entities": ["PER"], "relations": []}
    labels = {"entities": [Span(0, 3, "PER")], "relations": [Relation(0, 0, "R")], "clusters": [[Span(0, 3)]]}
    documents = [
        Document.from_words([["Ana"]], id="a", scheme="s", asked=asked, links_only=True, **labels),
        Document("Hi"),
    ]
    write_documents(documents, tmp_path / "a.jsonl.gz")
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).startswith(b'{"id": "a"')
    dataset = load_dataset(tmp_path / "a.jsonl.gz")
    dataset.to_parquet(tmp_path / "a.parquet")
    assert list(read_documents(dataset)) == list(read_documents(tmp_path / "a.parquet")) == documents


def test_pipeline_results_become_rows(tmp_path):
    ana, oslo = {"word": "Ana", "start": 0, "end": 3, "score": np.float32(0.5)}, {"word": "Oslo", "start": 9, "end": 13}
    found = [ana | {"entity_group": "PER"}, oslo | {"entity_group": "LOC"}]
    results = [
        {"text": FIRST, "entities": found, "relations": [{"type": "Left", "head": 0, "tail": 1, "score": 0.25}]},
        {"text": FIRST, "id": "x", "clusters": [[ana]], "names": ["Ana"]},
        {"text": "Hi", "entities": []},
    ]
    assert write_documents(results, tmp_path / "found.csv") == {"documents in which nothing was found": 1}
    assert (tmp_path / "found.csv").read_text().splitlines() == [
        "document,kind,type,text,start,end,score,tail_text,tail_start,tail_end,cluster,page",
        "1,entity,PER,Ana,0,3,0.5000,,,,,",
        "1,entity,LOC,Oslo,9,13,,,,,,",
        "1,relation,Left,Ana,0,3,0.2500,Oslo,9,13,,",
        "x,mention,,Ana,0,3,0.5000,,,,1,",
    ]
    with pytest.raises(DataError, match="does not hold the texts"):
        list(read_documents(tmp_path / "found.csv"))
    write_documents(results, tmp_path / "found")
    assert next(read_documents(tmp_path / "found")).entities == [Span(0, 3, "PER"), Span(9, 13, "LOC")]


@pytest.mark.parametrize(("result", "message"), [([], "item 0: expected a Document"), ({"entities": []}, "key 'text'")])
def test_a_result_without_its_text_is_refused(result, message):
    with pytest.raises(DataError, match=message):
        write_documents([result], io.StringIO())


@pytest.mark.parametrize("text", ["=1+1", "+47 1234", "-x", "@ana", "\t=1", "\r=1", " =1", '＝A1,"b"\n'])
def test_no_cell_is_a_formula(text):
    document = Document(text, id=text, entities=[Span(0, len(text), text)], relations=[Relation(0, 0, text)])
    write_documents([document], stream := io.StringIO(), "csv")
    _, relation = csv.DictReader(io.StringIO(stream.getvalue(), newline=""))
    assert {relation[name] for name in ("document", "type", "text", "tail_text")} == {f"'{text}"}


def test_other_cells_stay_as_they_are():
    assert list(map(formula_safe, ["a=b", "", -1, None])) == ["a=b", "", -1, None]
