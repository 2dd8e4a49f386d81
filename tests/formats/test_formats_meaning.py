"""Files that could be misread in silence: each gives what its writer meant, or is refused."""

import csv
import gzip
import io
import json
import random
import zipfile

import pytest
from format_samples import bioc, bioc_annotation, bioc_passage, parquet, workbook
from one_sentence import REGIONS, TEXT, clusters, entities, lines, relations, task

from asp_hf.formats import load_dataset, read_documents, write_documents
from asp_hf.formats.skipping import skipping_bad
from asp_hf.processing.document import DataError, Document, Span
from asp_hf.training.data import as_documents


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize(
    ("empty", "labelled"),
    [
        ({"label": []}, {"label": [[0, 3, "PER"]]}),
        (
            {"entities": [], "relations": []},
            {"entities": [{"id": 1, "start_offset": 0, "end_offset": 3, "label": "PER"}], "relations": []},
        ),
    ],
)
def test_doccanos_files_for_each_member_give_each_text_once(read, empty, labelled):
    def member(*done):
        names = enumerate(["Ana left.", "Eva left.", "Rain fell."])
        return lines(*({"id": n, "text": text} | (labelled if n in done else empty) for n, text in names))

    documents = read("a.zip", zipped({"admin.jsonl": member(), "ana.jsonl": member(1), "bo.jsonl": member(0, 1)}))
    found = [(document.id, entities(document)) for document in documents]
    assert found == [("0", [("Ana", "PER")]), ("1", [("Eva", "PER")]), ("2", [])]


def test_a_task_that_nobody_annotated_is_a_text_but_no_negative_example(read, tmp_path):
    waiting, done = task() | {"id": 1}, [task({"result": REGIONS}) | {"id": 2}, task({"result": []}) | {"id": 3}]
    assert [document.id for document in read("a.json", lines(waiting, *done, waiting))] == ["2", "3"]
    assert [document.id for document in read("a.json", lines(waiting, *done), purpose="texts")] == ["1", "2", "3"]
    assert texts(read("b.json", lines(waiting))) == [TEXT]
    assert as_documents(tmp_path / "b.json") == []


def test_nor_is_a_prodigy_task_without_an_answer(read):
    waiting = {"text": "Bo left.", "_input_hash": 1}
    done = {"text": "Rain fell.", "_input_hash": 2, "answer": "accept"}
    assert texts(read("a.jsonl", lines(waiting, done))) == ["Rain fell."]
    assert texts(read("a.jsonl", lines(waiting, done), purpose="texts")) == ["Bo left.", "Rain fell."]


def test_nor_is_a_text_without_its_brat_file(read, caplog):
    files = {"a.txt": "Ana left.", "a.ann": "T1\tPER 0 3\tAna\n", "b.txt": "Bo left."}
    archive = zipped(files | {"c.txt": "Rain fell.", "c.ann": "", "d.txt": "[Di|PER] left."})
    assert texts(read("a.zip", archive)) == ["Ana left.", "Rain fell.", "Di left."]
    assert "texts without an .ann file skipped: 1" in caplog.text
    assert "Bo left." in texts(read("a.zip", archive, purpose="texts"))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"entities": [{"start": 0, "end": 3, "type": "LOC", "text": "Oslo"}]}, "should be 'Oslo'.* is 'Ana'"),
        ({"label": [[13, 17, "LOC"]]}, "' Osl', looks shifted"),
        ({"text": "🚲 東京大学の学生", "label": [[3, 5, "LOC"]]}, "may count characters or UTF-16"),
    ],
)
def test_training_refuses_labels_that_may_be_wrong(read, tmp_path, record, cause):
    assert len(read("a.jsonl", lines({"text": TEXT} | record))) == 1
    with pytest.raises(DataError, match=f"a.jsonl, line 1: .*{cause}"):
        as_documents(tmp_path / "a.jsonl")
    with pytest.raises(DataError, match=cause):
        as_documents([{"text": TEXT} | record])


def test_training_takes_a_word_as_a_tokenizer_spells_it():
    found = [
        {"start": 0, "end": 4, "word": "jose"},
        {"start": 8, "end": 11, "word": "##son"},
    ]
    assert len(as_documents([{"text": "José Nilson", "entities": found}])[0].entities) == 2


def pubtator(number, quote):
    return f'{number}|t|A "big" gout.\n{number}\t2\t12\t{quote}\tDisease\n\n'


def test_a_few_bad_quotes_do_not_cost_a_corpus(read, tmp_path, caplog):
    assert entities(read("a.txt", pubtator(1, " big  gout"), purpose="gold")[0]) == [('"big" gout', "Disease")]
    documents = read("a.txt", pubtator(0, "flu") + "".join(pubtator(n, '"big" gout') for n in range(1, 50)))
    assert [len(document.entities) for document in documents] == [0] + [1] * 49
    assert "spans that contradict their quotes skipped: 1" in caplog.text
    with pytest.raises(DataError, match="line 2: the span 2-12 should be 'flu'"):
        as_documents(tmp_path / "a.txt")
    with pytest.raises(DataError, match="line 2: the span 2-12 should be 'flu'"):
        read("a.txt", "".join(pubtator(number, "flu") for number in range(50)))


@pytest.mark.parametrize("content", ["Ana\tPER\nleft\t_\n", "<?xml version='1.0'?><p>Ana</p>"])
def test_tags_and_markup_are_prose_only_if_the_user_says_so(read, content):
    with pytest.raises(DataError, match="--format text"):
        read("a.txt", content)
    assert texts(read("a.txt", content, format="text")) == [content]


def test_training_does_not_take_a_few_typed_labels_for_prose(read):
    with pytest.raises(DataError, match="--format inline"):
        read("a.txt", "Take [aspirin|drug].\nIt rained.\nIt snowed.\n", purpose="gold")


def test_warnings_are_logged_even_if_the_reading_stops_early(tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text(lines({"text": TEXT, "foo": [1]}) * 9)
    next(read_documents(tmp_path / "a.jsonl"))
    assert "unknown key 'foo'" in caplog.text


@pytest.mark.parametrize("rows", ["1,Ana left Oslo, Norway,", "1,Bo paid 1,000 euros,\n2,Cy ran.,", "1,a, b,\n2,c, d,"])
def test_an_unquoted_comma_does_not_cut_a_text_short(read, rows):
    with pytest.raises(DataError, match="line 2: the header has 3 columns, but this row has 4"):
        read("a.csv", f"id,text,note\n{rows}\n")


@pytest.mark.parametrize("rows", ["1,Ana,x,\n2,Bo,y,", "1,Ana,,,\n2,Bo,y"])
def test_a_spare_comma_after_a_row_is_nothing(read, rows):
    assert texts(read("a.csv", f"id,text,note\n{rows}\n")) == ["Ana", "Bo"]


@pytest.mark.parametrize(
    ("separator", "ids"), [("\t", "1234"), ("\t", "abcd"), (";", "1234"), (";", ["T-08", "T-09", "T-10", "T-11"])]
)
@pytest.mark.parametrize("last", ['The screen is 6"', 'We come back in May."'])
def test_a_quotation_over_several_rows_swallows_none(read, separator, ids, last):
    written = ['"Great phone, said Ana.', "Bo left Oslo.", last, "Cy ran."]
    rows = map(separator.join, [("id", "text"), *zip(ids, written, strict=True)])
    assert texts(read("a.tsv", "\n".join(rows))) == written


@pytest.mark.parametrize("separator", "\t,")
def test_cells_that_a_csv_writer_quoted_stay_whole(read, separator):
    generator = random.Random(0)
    written = ["a" + "".join(generator.choices(["b c", "\n", "\t", ",", '"'], k=8)) for _ in range(300)]
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows([("id", "text"), *enumerate(written)])
    assert texts(read("a.csv", stream.getvalue())) == written


@pytest.mark.parametrize("columns", [None, "word,ner,_"])
@pytest.mark.parametrize(("header", "end"), [("TOKEN\tNE\tMISC\n", "\t"), ("", "\t"), ("TOKEN\tNE\tMISC\n", "")])
def test_tagged_columns_whose_last_cell_is_mostly_empty(read, header, end, columns):
    content = f"{header}Ana\tB-loc{end}\nleft\tO{end}\nOslo\tB-loc\tNoSpaceAfter\n.\tO{end}\n"
    assert entities(read("t.tsv", content, columns=columns)[0]) == [("Ana", "loc"), ("Oslo", "loc")]


@pytest.mark.parametrize("text_column", [None, "text"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,refs\nAna left.,[[1]] see note\n"),
        ("a.csv", "text,entities\nAna left.,\"['Ana', 'Oslo']\"\n"),
        ("a.csv", "text,entities\nAna left.,\"{'hashtags': ['oslo']}\"\n"),
        ("a.parquet", parquet({"text": "Ana left.", "tokens": [5, 9], "image": b"\xff"})),
        ("a.xlsx", workbook(Sheet=[["id", "text"], [1, "Ana left.", None, "check this"]])),
    ],
    ids=range(5),
)
def test_other_columns_do_not_block_a_table(read, caplog, name, content, text_column):
    assert texts(read(name, content, text_column=text_column)) == ["Ana left."]
    assert "skipped: 1" in caplog.text


def test_a_text_stored_as_bytes_is_decoded_or_refused(read):
    assert texts(read("a.parquet", parquet({"text": "José".encode()}))) == ["José"]
    with pytest.raises(DataError, match="row 0: the text is bytes that are not UTF-8"):
        read("a.parquet", parquet({"text": "José".encode("cp1252")}))


def test_a_null_text_is_skipped_like_an_empty_cell(read, caplog):
    assert texts(read("a.jsonl", lines({"text": None}, {"text": TEXT}))) == [TEXT]
    assert "without a text skipped: 1" in caplog.text


def test_compressed_data_without_its_suffix_is_named(read):
    with pytest.raises(DataError, match=r"compressed.*\.gz"):
        read("a", gzip.compress(b"Ana left."))


def test_ids_lead_back_to_their_files(read):
    files = {"a/x.txt": "Ana", "b/x.txt": "Bo", "b/y.txt": "Cy", "feb.csv": "text\nDi", "jan.csv": "text\nEd"}
    files |= {"p.csv": "id,text\n7,Fay\n7,Gus", "q.csv": "id,text\n7,Hal\n8,Ida"}
    ids = [document.id for document in read("all.zip", zipped(files))]
    assert ids == ["a/x.txt", "b/x.txt", "y", "feb.csv:1", "jan.csv:1", "7", "7", "q.csv:7", "8"]


@pytest.mark.parametrize(("name", "start"), [("o.tsv", "document\tkind\t"), ("o.conll", "Ana\tB-PER\n")])
def test_an_outputs_suffix_names_its_format(tmp_path, name, start):
    write_documents([Document("Ana left", entities=[Span(0, 3, "PER")])], tmp_path / name)
    assert (tmp_path / name).read_text().startswith(start)


GOUT = "The BRCA1 gene causes gout."


@pytest.mark.parametrize(
    "content",
    [
        bioc(bioc_passage(0, GOUT.replace("BRCA1", "<i>BRCA1</i>"))),
        bioc(bioc_passage(0, GOUT, f"<sentence><offset>0</offset><text>{GOUT}</text></sentence>")),
        bioc(bioc_passage(0, GOUT)).replace("<collection>", '<collection xmlns="urn:bioc">'),
        bioc(bioc_passage(0, GOUT)).encode("utf-16"),
        json.dumps({"PubTator3": [{"id": "1", "passages": [{"offset": 0, "text": GOUT}]}]}),
    ],
    ids=range(5),
)
def test_bioc_that_bends_the_schema_gives_its_text_once(read, content):
    assert texts(read("a", content)) == [GOUT]


def test_another_collection_is_no_empty_bioc(read):
    with pytest.raises(DataError, match=r"not BioC.*<record>"):
        read("a.xml", "<collection><record>Emma</record></collection>")


def treats(offset, drug, disease, nodes):
    start = offset + len(drug) + len(" treats ")
    links = "".join(f'<node refid="{key}" role="{role}"/>' for key, role in nodes)
    parts = bioc_annotation("a", "Drug", offset, drug), bioc_annotation("b", "Disease", start, disease)
    relation = f'<relation><infon key="type">treats</infon>{links}</relation>'
    return bioc_passage(offset, f"{drug} treats {disease}.", *parts, relation)


@pytest.mark.parametrize("roles", [("Arg1", "Arg2"), ("subject", "object"), ("Drug", "Disease")])
def test_bioc_relations_follow_their_roles_and_their_own_passage(read, roles):
    nodes = list(zip("ab", roles, strict=True))
    (document,) = read(
        "a.xml", bioc(treats(0, "Aspirin", "gout", nodes), treats(21, "Insulin", "diabetes", nodes[::-1]))
    )
    assert relations(document) == [("Aspirin", "treats", "gout"), ("Insulin", "treats", "diabetes")]


def test_webanno_words_are_raw_and_a_link_may_have_no_length(read):
    header = "#FORMAT=WebAnno TSV 3.3\n#T_CH=Chain|referenceType|referenceRelation\n\n#Text=C:\\\\temp it\n"
    rows = "1-1\t0-7\tC:\\temp\t*[1]\t*->1-1\n1-2\t8-10\tit\t*[1]\t*->1-2\n1-2.1\t10-10\t\t*[1]\t*->1-3\n"
    assert clusters(read("a.tsv", header + rows)[0]) == [["C:\\temp", "it"]]


def test_a_finding_in_a_pdf_has_its_page(tmp_path):
    document = Document("Ana Oslo", entities=[Span(4, 8, "LOC")], pages=[Span(0, 3), Span(4, 8)])
    write_documents([document], tmp_path / "o.csv")
    assert next(csv.DictReader((tmp_path / "o.csv").read_text().splitlines()))["page"] == "2"
    assert load_dataset([document.to_dict()])[0]["pages"][1]["start"] == 4


def test_bad_records_and_files_can_be_skipped(read):
    good, faults = lines({"text": TEXT}).encode(), []
    files = {"a.jsonl": good + b'{"text"\n\xff\n{"x": 1}\n{"text": 5}\n' + good, "b.csv": "id,text\n1,a,b\n2,Bo"}
    with skipping_bad(faults.append):
        assert texts(read("a.zip", zipped(files | {"a.txt": b"\xff"}))) == [TEXT, TEXT, "Bo"]
    assert len(faults) == 6
