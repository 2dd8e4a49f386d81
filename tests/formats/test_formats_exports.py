"""Files as tools and people really write them: other layouts, other offsets, other encodings and untidy folders."""

import bz2
import gzip
import json
import lzma
import random
import re
import signal
import tracemalloc
import unicodedata
import zipfile

import pytest
from format_samples import WITH_ENTITIES, WITH_RELATIONS, bioc, bioc_annotation, bioc_passage
from one_sentence import (
    BRAT,
    ENTITIES,
    RELATIONS,
    TEXT,
    VARIATIONS,
    assert_is_the_sample,
    clusters,
    conllu_row,
    entities,
    lines,
    relations,
)

from asp_hf.formats import read_documents
from asp_hf.processing.document import DataError

SAMPLES = WITH_ENTITIES | WITH_RELATIONS
TEXT_SAMPLES = [name for name, content in SAMPLES.items() if isinstance(content, str)]


@pytest.mark.parametrize("name", SAMPLES)
def test_entities_and_relations(read, name, caplog):
    assert_is_the_sample(read(name, SAMPLES[name]), name, name in WITH_RELATIONS)
    assert not caplog.text


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_how_a_file_was_saved_changes_nothing(read, name):
    for variation, change in VARIATIONS.items():
        if (name, variation) != ("bioc.xml", "blank lines"):  # XML forbids them before its declaration.
            (document,) = read(name, change(SAMPLES[name]))
            assert (document.text, entities(document)) == (TEXT, ENTITIES), variation
    expected = read(name, SAMPLES[name])
    assert read(name, SAMPLES[name].encode("utf-16"), encoding="utf-16") == expected
    for suffix, module in ((".gz", gzip), (".bz2", bz2), (".XZ", lzma)):
        assert read(name + suffix, module.compress(SAMPLES[name].encode())) == expected


def test_an_encoding_is_named_not_guessed(read):
    content = "São B-LOC\nwon O\n".encode("cp1252")
    with pytest.raises(DataError, match=r"a.conll, line 1: this is not UTF-8 text.*--encoding"):
        read("a.conll", content)
    assert read("a.conll", content, encoding="cp1252")[0].text == "São won"
    with pytest.raises(ValueError, match="unknown encoding 'klingon'"):
        read("a.conll", content, encoding="klingon")


def test_joined_files_keep_their_byte_order_marks(read):
    assert [each.text for each in read("a.jsonl", ("\ufeff" + lines({"text": TEXT})) * 2)] == [TEXT, TEXT]
    assert [each.text for each in read("a.conll", "\ufeffOslo B-LOC\nwon O\n\n" * 2)] == ["Oslo won"] * 2


def test_a_list_of_texts(read):
    assert [each.text for each in read("a", '["Ana left.","Bo ran."]')] == ["Ana left.", "Bo ran."]


def test_pairs_in_python():
    (document,) = read_documents([(TEXT, {"entities": [(0, 8, "PER"), (14, 18, "LOC")]})])
    assert entities(document) == ENTITIES


def as_tool(tool, text, spans):
    """An export of spans given as (start, end, quote)."""
    if tool == "doccano":
        return "a.jsonl", lines({"text": text, "label": [[start, end, "X"] for start, end, _ in spans]})
    if tool == "brat":
        return "a.ann", "".join(f"T{n}\tX {start} {end}\t{quote}\n" for n, (start, end, quote) in enumerate(spans))
    values = [{"start": start, "end": end, "text": quote, "labels": ["X"]} for start, end, quote in spans]
    return "a.json", lines({"text": text, "label": values})


COUNTINGS = {
    "characters": len,
    "UTF-16 units": lambda text: len(text.encode("utf-16-le")) // 2,
    "CRLF as one character": lambda text: len(text.replace("\r\n", "\n")),
    "composed": lambda text: len(unicodedata.normalize("NFC", text)),
    "both": lambda text: len(text.replace("\r\n", "\n").encode("utf-16-le")) // 2,
}


@pytest.mark.parametrize("counting", COUNTINGS)
@pytest.mark.parametrize("tool", ["doccano", "label-studio", "brat"])
def test_offsets_as_tools_count_them(read, tool, counting, caplog):
    generator, count = random.Random(0), COUNTINGS[counting]
    for _ in range(30):
        parts = generator.choices(["🚲 ", "\r\n", "ride ", "around, ", "Sa\u0303o Tome\u0301 "], k=6)
        text = "".join(parts[:3]) + "Copenhagen " + "".join(parts[3:]) + "Antananarivo today."
        names = ["Copenhagen", "Antananarivo"]
        spans = [(start := count(text[: text.index(name)]), start + len(name), name) for name in names]
        (document,) = read(*as_tool(tool, text, spans), text=text)
        assert (document.text, entities(document)) == (text, [(name, "X") for name in names])
    assert ("which were converted" in caplog.text) == (counting != "characters")


def test_offsets_that_nothing_settles_are_reported(read, caplog):
    unsettled = as_tool("doccano", "🚲上海很大", [(2, 4, None)])[1]
    assert entities(read("a.jsonl", unsettled)[0]) == [("海很", "X")]
    assert "a.jsonl: texts whose offsets may count characters or UTF-16 units" in caplog.text
    settled = as_tool("doccano", "🚲 Ride to Ghent today.", [(11, 16, None)])[1]
    assert [entities(each) for each in read("a.jsonl", settled + unsettled)] == [[("Ghent", "X")], [("上海", "X")]]


def test_bioc_may_count_bytes(read):
    passage = bioc_passage(0, "α-β ill in Oslo", bioc_annotation("a", "LOC", 13, "Oslo"))
    assert entities(read("a.xml", bioc(passage))[0]) == [("Oslo", "LOC")]


def test_a_brat_span_over_a_line_break(read):
    annotations = "T1\tLOC 11 14;15 19\tNew York\nT2\tPER 25 28\tAna\nR1\tIn Arg1:T2 Arg2:T1\tsaid in passing\n"
    (document,) = read("a.ann", annotations, text="We flew to New\nYork with Ana.\n")
    assert relations(document) == [("Ana", "In", "New\nYork")]


def test_only_an_equivalence_is_coreference_in_brat(read):
    (document,) = read("a.ann", "T1\tP 0 3\tAna\nT2\tP 4 8\tLima\n*\tSibling T1 T2\n")
    assert (relations(document), document.clusters) == ([("Ana", "Sibling", "Lima")], [])


@pytest.mark.parametrize(
    ("declaration", "brackets"),
    [
        ("# global.Entity = entity-GRP\n", ["(person-1)", "(person-2", "person-2)", "(person-1)"]),
        ("# global.Entity = entity-GRP-identity\n", ["(person-1-Ana)", "(person-2", "2)", "(person-1)"]),
        ("# global.Entity = GRP-etype\n", ["(1-person)", "(2-person", "2)", "(1-person)"]),
        ("", ["(person-1)", "(person-2", "person-2)", "(person-1)"]),
    ],
)
def test_conllu_finds_the_id_among_a_mentions_attributes(read, declaration, brackets):
    body = "".join(conllu_row(n + 1, "abcd"[n], f"Entity={cell}") for n, cell in enumerate(brackets))
    documents = read("a.conllu", f"# newdoc\n{declaration}{body}\n# newdoc\n{body}")
    assert list(map(clusters, documents)) == [[["a", "d"], ["b c"]]] * 2


def test_prodigy_tasks_of_one_text_are_merged(read):
    def task(key, text, *spans):
        return {"_input_hash": key, "text": text, "spans": [{"start": a, "end": b, "label": c} for a, b, c in spans]}

    tasks = task(1, TEXT, (0, 8, "PER")), task(2, "Hi"), task(1, TEXT, (0, 8, "PER"), (14, 18, "LOC"))
    assert list(map(entities, read("a.jsonl", lines(*tasks)))) == [ENTITIES, []]


def test_label_studios_short_export_gives_one_document_a_task(read, caplog):
    def annotation(key, *labels):
        spans = [{"start": 0, "end": 3, "labels": [label]} for label in labels]
        return {"id": key, "annotation_id": 0, "text": TEXT, "label": spans}

    content = json.dumps([annotation(1, "PER"), annotation(2), annotation(1, "ORG")])
    assert list(map(entities, read("a.json", content))) == [[("Ana", "PER")], []]
    assert "further annotations of the same task skipped: 1" in caplog.text


def test_dygie_relations_need_no_entities(read):
    (document,) = read("a.json", lines({"sentences": [TEXT.split()], "relations": [[[0, 1, 3, 3, "Left"]]]}))
    assert relations(document) == RELATIONS


def test_webanno_with_stacked_spans_parts_of_words_chains_and_an_emoji(read, caplog):
    content = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n"
        "#T_SP=webanno.custom.Name|value\n#T_CH=webanno.custom.Chain|referenceRelation|referenceType\n\n\n"
        "#Text=🚲 Oslo Bank\n"
        "1-1\t0-2\t🚲\tSYM\t_\t_\t_\n"
        "1-2\t3-7\tOslo\t_\tORG[1]|A\\_B[2]\tcoref->1-1\t*[1]\n"
        "1-3\t8-12\tBank\t_\tORG[1]\tcoref->1-1\t*[1]\n\n"
        "#Text=Its\n#Text=Osloites\n"
        "2-1\t14-17\tIts\t_\t_\t*->1-2\t*[1]\n"
        "2-2\t18-26\tOsloites\t_\t_\t_\t_\n"
        "2-2.1\t22-26\tites\t_\t*\t_\t_\n"
    )
    (document,) = read("a.tsv", content)
    assert document.text == "🚲 Oslo Bank  Its\nOsloites"
    assert entities(document) == [("Oslo Bank", "ORG"), ("Oslo", "A_B"), ("ites", "Name")]
    assert clusters(document) == [["Oslo Bank", "Its"]]
    assert "labels of the layer 'POS' skipped: 1" in caplog.text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('Sentence #,Word,Tag\n1,Oslo,B-LOC\n\n,won,O\n2,It,O\n2,",",O\n', ["Oslo won", "It ,"]),
        ("s1\tOslo\tB-LOC\ns1\twon\tO\ns2\tIt\tO\ns2\tdid\tO\n", ["Oslo won", "It did"]),
        ("1-1\tOslo\tB-LOC\n1-2\twon\tO\n2-1\tIt\tO\n", ["Oslo won", "It"]),
        ("doc,sent,word,tag\na,1,Oslo,B-LOC\na,2,It,O\nb,2,Hi,O\n", ["Oslo It", "Hi"]),
        ("Oslo report,\n,\nword,tag\nOslo,B-LOC\nwon,O\n,\nIt,O\n", ["Oslo won", "It"]),
        ('Oslo\tB-LOC\n""""\tO\n","\tO\n"Hi"\tO\n', ['Oslo " , "Hi"']),
        ('Oslo\tB-LOC\n"\tO\n""""\tO\n', ['Oslo " """"']),
        ("1\tB-NUM\tO\n2\tO\tO\n", ["1 2"]),
        ("Ana sent an E-mail\nBo got the E-mail", ["Ana sent an E-mail\nBo got the E-mail"]),
        ("Wort\tEtikett\nAna\tPER\nleft\tO\nus\tO\n", ["Ana left us"]),
        ("Satz;Wort;Etikett\n1;Oslo;B-LOC\n1;won;O\n", ["Oslo won"]),
        ("n,token,ner\n1,Oslo,B-LOC\n2,won,O\n1,Bo,B-PER\n2,too,O\n", ["Oslo won", "Bo too"]),
        ("file,word,tag\na,Oslo,B-LOC\na,won,O\n\na,It,O\n", ["Oslo won", "It"]),
        ("1 1 Oslo B-LOC\n1 1 won O\n1 2 It O\n1 2 did O\n", ["Oslo won", "It did"]),
        ("Ana PER\nLima PER\nleft O\nOslo LOC\n", ["Ana Lima left Oslo"]),
        ("ha UH O\nha UH O\nOslo NNP B-LOC\n", ["ha ha Oslo"]),
        ("He drove an S-CLASS\nShe got the E-MAIL", ["He drove an S-CLASS\nShe got the E-MAIL"]),
        ("Form type\nfirst item", ["Form type\nfirst item"]),
        ("Call, text\nNo, text", ["Call, text\nNo, text"]),
        ("Take the B-road\nOr the B-road", ["Take the B-road\nOr the B-road"]),
        ("Dear Ana, text me.\nYes, Bo.", ["Dear Ana, text me.\nYes, Bo."]),
    ],
)
def test_which_cells_are_words_and_where_sentences_end(read, content, expected):
    assert [each.text for each in read("a.txt", content)] == expected


def test_named_columns_in_csv(read):
    documents = read("a.csv", "1,the,DT\n1,cat,NN\n2,Hi,UH\n", columns="sentence,word,pos")
    assert list(map(entities, documents)) == [[("the", "DT"), ("cat", "NN")], [("Hi", "UH")]]


ANA = {"start": 0, "end": 3}


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.json", lines({"tokens": ["Ana"], "spans": [ANA]}), "lists under the unknown key 'spans' skipped"),
        ("a.json", lines({"tokens": ["Ana"], "label": "news"}), "values under the unknown key 'label' skipped"),
        ("a.json", lines({"tokens": ["Ana"], "tags": ["O"], "ner": ["B-P"]}), "lists under the unknown key 'ner'"),
        ("a.json", lines({"sentences": [["Ana"]], "entities": [[0]]}), "lists under the unknown key 'entities'"),
        (
            "a.json",
            lines({"text": "Ana", "entities": [ANA | {"kind": "P"}]}),
            "entities without a type, whose key 'kind'",
        ),
        ("a.json", lines({"text": "Ana", "entities": [ANA | {"word": "Bo"}]}), "entities whose word is not the text"),
        ("a.json", lines({"data": {"text": "Ana"}, "predictions": [{}]}), "lists under the unknown key 'predictions'"),
        ("a.conllu", conllu_row(1, "Ana", "NE=per_1"), "values of 'NE' in MISC skipped"),
        ("a.conll", "Ana B-PER B-NP\nleft O O\n", "columns that may hold labels skipped (column 3"),
        ("a.conll", "Ana B-PER _\nleft O MOVE\n", "columns that may hold labels skipped (column 3"),
        (
            "a.conll",
            "#begin document\nd 0 0 Ana - * - - - - (PERSON) -\n#end document\n",
            "named entities in column 11",
        ),
        ("a.json", lines({"text": "Ana", "entities": [ANA | {"type": "a", "label": "b"}]}), "entities with a type"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3\n#Text=Oslo\n1-1\t0-3\tAna\n", "sentences whose #Text= lacks their words"),
        ("a.csv", "text,label\nAna left.,news\n", "values in the column 'label' skipped"),
        ("a.txt", "7|t|Gout\n7\tCID\tD1\tD2\n", "relations between concepts, which name no mentions, skipped"),
    ],
)
def test_labels_that_are_not_read_are_named(read, name, content, warning, caplog):
    assert len(read(name, content)) == 1
    assert f"{name}: {warning}" in caplog.text


LINK = {"head": 0, "tail": 0, "type": "R"}
ADDRESS = {"text": "https://example.org/a.txt", "label": [ANA | {"labels": ["PER"]}]}


def bioc_located(**location):
    annotation = {"infons": {"type": "PER"}, "locations": [location]}
    return lines({"passages": [{"offset": 0, "text": TEXT, "annotations": [annotation]}]})


FAULTS = [
    ("a.tsv", "A7\tAna\tB-PER\nC3\tleft\tO\n", "say --columns word,_,ner or --columns _,word,ner"),
    ("a.tsv", "intro\tAna\tB-PER\nintro\tleft\tO\n", "column 1 may hold words or ids"),
    ("a.csv", "Ana,B-PER\n,,O\nleft,O\nus,O\n", "line 2: expected 2 columns"),
    ("a.tsv", "Ana\tB Per\nleft\tO\nOslo\tB-LOC\n", "line 1: 'B Per' in column 2 is not a tag"),
    ("a.csv", "Ana,B-PER\nleft,O\nus\n", "line 3: '' in column 2 is not a tag"),
    ("a.json", lines(ADDRESS), "line 1: the task holds the address"),
    ("a.json", lines({"text": "Ana", "entities": [ANA | {"score": "high"}]}), "has the score 'high', which is not a"),
    ("a.json", lines({"text": "Ana", "entities": [ANA], "relations": [LINK | {"score": "0.9"}]}), "the score '0.9'"),
    ("a.json", lines({"text": "Ana", "relations": [LINK | {"type": "\x1b[31mR"}]}), r"a \x1b[31mR relation names"),
    ("a.txt", "7|t|Gout\n7\t0\t3\tAna\tPER\n", "line 2: the span 0-3 should be 'Ana'"),
    ("a.txt", "7|t|Gout\n8\t0\t4\tGout\tDisease\n", "line 2: expected a title"),
    ("a.xml", bioc("<passage>"), "invalid XML"),
    ("a.xml", bioc(bioc_passage("n/a", "Ana")), "document 1: the offset 'n/a' is not a whole number"),
    ("a.json", bioc_located(offset=0, length="3.5"), "line 1: the length '3.5' is not a whole number"),
    ("a.json", bioc_located(offset=None, length=3), "line 1: the offset None is not a whole number"),
    ("a.json", bioc_located(length=3), "line 1: the key 'offset' is missing"),
    ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n#Text=Oslo\n1-1.1\t0-3\tAna\n", "line 3: 'Ana' is not a part of"),
    ("a.jsonl.gz", gzip.compress(lines({"text": TEXT}).encode())[:-9], "this cannot be unpacked"),
    ("a.zip", "Ana left.", "this cannot be unpacked"),
    ("a.tar.gz", b"", ".tar files cannot be read; unpack it first"),
    ("a.pdf", "%PDF-1.4", "this is not a readable PDF"),
]


@pytest.mark.parametrize(("name", "content", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_named_with_its_place(read, name, content, message):
    with pytest.raises(DataError, match=f"{re.escape(name)}.*{re.escape(message)}"):
        read(name, content)


DATA = {"a.ann": BRAT, "a.txt": TEXT, "eng.train": "Oslo B-LOC\nwon O\n", "license.ann": BRAT, "license.txt": TEXT}
STRAYS = ["a.ann~", "a.ann.bak", "eng.train.orig", "desktop.ini", "Thumbs.db", "v.html", "run.py", "a.png", "~$a.xlsx"]


def test_stray_files_in_a_folder_or_an_archive_are_counted(tmp_path, caplog):
    (tmp_path / "data").mkdir()
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for name, content in (
            DATA | dict.fromkeys(STRAYS, "Hi.") | {"a.png": "\0", "eng.train.orig": "a O\nb O"}
        ).items():
            (tmp_path / "data" / name).write_text(content)
            archive.writestr(f"export/{name}", content)
    for source in ("data", "data.zip"):
        assert [len(each.entities) for each in read_documents(tmp_path / source)] == [2, 1, 2]
        assert re.search(rf"{source}: stray files skipped \('Thumbs.db', .*\): {len(STRAYS)}", caplog.text)


def test_a_folder_of_nothing_but_unusual_texts_is_read(tmp_path):
    for name in ("1.log", "2"):
        (tmp_path / name).write_text("Hi.")
    assert [each.id for each in read_documents(tmp_path)] == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "start", "filler", "end"),
    [
        ("a.conll", "# newdoc id = ", " ", "\na O\nb O\n"),
        ("a.conllu", "# speaker =", " ", "\n" + conllu_row(1, "a")),
        ("a.conllu", conllu_row(1, "a"), "1", conllu_row("x", "a")),
        ("a.txt", "", "[", "a|b]"),
        ("a.txt", "[a|b]", "[", "a" + "|b]" * 5000),
        ("a.tsv", "text\n", '"a', '\n"b\n' * 2000),
        ("a.ann", "T1\tX 0 3", " ", "Ana"),
    ],
    ids=range(7),
)
def test_long_runs_are_read_in_one_pass(read, name, start, filler, end):
    """A reader that went back over the run would take hours. The alarm counts CPU time, and only ends such a hang."""
    previous = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("the reader goes back over the run"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 60)
    try:
        assert read(name, start + filler * 200_000 + end)
    except DataError as error:
        assert "line 2: expected a word's number" in str(error)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize(("name", "start"), [("a.txt", ""), ("a.csv", "id,text\n1,"), ("a.jsonl", '{"text": "')])
def test_a_long_line_takes_a_few_times_its_size(tmp_path, name, start):
    text = "Ana left Oslo today. " * 90_000
    (tmp_path / name).write_text(start + text + ('"}' if name == "a.jsonl" else "") + "\n")
    tracemalloc.start()
    (document,) = read_documents(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert document.text.strip() == text.strip()
    assert peak < 8 * len(text)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "word,tag\nAna,O\n,B-LOC\n", "word 1 is empty"),
        ("a.jsonl", lines({"tokens": ["Ana", ""], "ner_tags": ["O", "B-LOC"]}), "word 1 is empty"),
        ("a.jsonl", lines({"text": None, "entities": [{"start": 0, "end": 3, "label": "PER"}]}), "must be a string"),
        ("a.jsonl", lines({"text": TEXT, "entities": [{"start": "0", "end": 3, "word": "Ana"}]}), "whole numbers"),
    ],
    ids=range(4),
)
def test_a_span_that_marks_nothing_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(DataError, match=f"{name}, line .*{cause}"):
        read(name, content)


@pytest.mark.parametrize(
    ("text", "spans", "shifted"),
    [
        (" Ana left Oslo now", [(0, 3), (9, 13)], 2),
        ("Ana left Oslo now", [(10, 14)], 1),
        ("Ana left Oslo now", [(0, 4), (8, 13), (9, 11)], 0),
    ],
)
def test_offsets_that_look_shifted_are_counted(read, text, spans, shifted, caplog):
    (document,) = read("a.jsonl", lines({"text": text, "label": [[*span, "X"] for span in spans]}))
    assert [(entity.start, entity.end) for entity in document.entities] == spans
    assert re.findall(r"look shifted.*: (\d+)", caplog.text) == ([str(shifted)] if shifted else [])
