"""Every reader on small files written for the purpose: what it reads, what it shrugs off and what it refuses."""

import json
import re

import pytest
from one_sentence import (
    ANA,
    BRAT,
    CLUSTERS,
    ENTITIES,
    LINK,
    OSLO,
    REGIONS,
    SAMPLES,
    SPERT,
    STORY,
    TEXT,
    VARIATIONS,
    WITH_CLUSTERS,
    WITH_ENTITIES,
    WITH_RELATIONS,
    WORDS,
    assert_is_the_sample,
    clusters,
    columns,
    conllu_row,
    entities,
    lines,
    task,
)

from asp_hf.formats import read_documents
from asp_hf.processing.document import DataError


@pytest.mark.parametrize("name", WITH_ENTITIES | WITH_RELATIONS)
def test_entities_and_relations(read, name, caplog):
    assert_is_the_sample(read(name, SAMPLES[name]), name, name in WITH_RELATIONS)
    assert not caplog.text


@pytest.mark.parametrize("name", WITH_CLUSTERS)
def test_clusters_and_speakers(read, name):
    (document,) = read(name, SAMPLES[name])
    assert (document.text, clusters(document)) == (STORY, CLUSTERS)
    turns = [(turn.type, document.text_of(turn)) for turn in document.speakers]
    assert turns == ([] if name == "gum.conll" else [("Bo", "Ana Lima left ."), ("Cy", "She waved")])


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "brat.ann"])
def test_the_format_is_recognised_without_a_suffix(read, name):
    assert read(name.partition(".")[0], SAMPLES[name]) == read(name, SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(read, name):
    expected = read(name, SAMPLES[name])
    for variation, change in VARIATIONS.items():
        assert read(name, change(SAMPLES[name])) == expected, variation
    stem, _, suffix = name.partition(".")
    assert read(f"{stem}.{suffix.upper()}", SAMPLES[name]) == expected


def test_adjacent_entities_in_iob1(read):
    (document,) = read("a.conll", "Oslo I-LOC\nBergen B-LOC\nAna I-PER\n")
    assert entities(document) == [("Oslo", "LOC"), ("Bergen", "LOC"), ("Ana", "PER")]


def test_types_without_prefixes(read):
    (document,) = read("a.conll", columns("PER PER O LOC O"))
    assert entities(document) == ENTITIES


def test_words_that_start_like_comments(read):
    (document,) = read("a.conll", "# a comment\n#another\n# O\n#oslo B-LOC\n#newdoc O\n")
    assert (document.text, entities(document)) == ("# #oslo #newdoc", [("#oslo", "LOC")])


def test_layers_nest(read):
    (document,) = read("a.tsv", "Bank\tB-ORG\tO\nof\tI-ORG\tO\nNew York\tI-ORG\tB-LOC\n")
    assert entities(document) == [("Bank of New York", "ORG"), ("New York", "LOC")]


def test_sentences_are_documents_unless_documents_are_marked(read):
    body = "Oslo B-LOC\nwon O\n\nIt O\n\n"
    assert [(each.text, each.source[-6:]) for each in read("a", body)] == [("Oslo won", "line 1"), ("It", "line 4")]
    assert [len(each.sentences) for each in read("a", f"-DOCSTART- O\n\n{body}" * 2)] == [2, 2]
    assert [each.id for each in read("a", f"# newdoc id = x\n{body}# newdoc\n{body}")] == ["x", None]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (None, [("the cat", "NP")]),
        ("word,_,chunk", [("the cat", "NP")]),
        ("word,pos", [("the", "DT"), ("cat", "NN"), (".", ".")]),
        ("word, pos, chunk", [("the", "pos:DT"), ("the cat", "chunk:NP"), ("cat", "pos:NN"), (".", "pos:.")]),
        ("_,word,chunk", [("DT NN", "NP")]),
        ("word", []),
    ],
)
def test_named_columns(read, names, expected):
    (document,) = read("a.txt", "the DT B-NP\ncat NN I-NP\n. . O\n", columns=names)
    assert entities(document) == expected


def test_conll2012_parts_are_documents(read):
    part = WITH_CLUSTERS["ontonotes.v4_gold_conll"]
    assert [each.id for each in read("a", part + part.replace("001", "002"))] == ["bc/x_1", "bc/x_2"]


def test_a_mention_inside_one_of_its_own_cluster(read):
    (document,) = read("a", "#begin document\n0 her (1|(1)\n1 own (1(2\n2 self 2)1)|1)\n#end document\n")
    assert clusters(document) == [["her", "her own self", "own self"], ["own self"]]


@pytest.mark.parametrize("text", ["The U-boat sank.", "[Music] Hi.\r\n\r\n{Laughter}\n", "# Title\n\nSay O\n", "1 2"])
def test_plain_text_is_one_document(read, text):
    assert [(each.id, each.text) for each in read("notes.txt", text)] == [("notes", text)]


def test_plain_text_by_lines(read):
    documents = read("a.txt", "Oslo won.\r\n\n Ana left.", format="lines")
    assert [(each.id, each.text) for each in documents] == [("1", "Oslo won."), ("3", " Ana left.")]


@pytest.mark.parametrize("name", ["a.txt", "a.conll", "a.jsonl", "a.conllu"])
def test_an_empty_file_has_no_documents(read, name):
    assert read(name, "") == read(name, "\n \n") == []


def test_a_span_that_cuts_a_word_is_kept(read):
    (document,) = read("a.jsonl", lines({"text": "Osloites", "label": [[0, 4, "LOC"]]}))
    assert entities(document) == [("Oslo", "LOC")]


def test_brat_clusters(read):
    names = "".join(f"T{index}\tPER {2 * index} {2 * index + 1}\t{name}\n" for index, name in enumerate("abcdef"))
    links = "*\tEquiv T0 T2\nR1\tCoreference Arg1:T4 Arg2:T3\nR2\tcoref Arg1:T3 Arg2:T2\n*\tEquiv T1 T5\n"
    (document,) = read("a.ann", names + links, text="a b c d e f")
    assert (clusters(document), document.relations) == ([["a", "c", "d", "e"], ["b", "f"]], [])


def test_brat_offsets_may_or_may_not_count_carriage_returns(read):
    for offsets in ("5 9", "4 8"):
        (document,) = read("a.ann", f"T1\tLOC {offsets}\tOslo\n", text="Hi.\r\nOslo won.")
        assert entities(document) == [("Oslo", "LOC")]


def test_brat_types_may_end_with_a_number(read):
    (document,) = read("a.ann", "T1\tLevel-1 0 3\tAna\n")
    assert (entities(document), document.clusters) == ([("Ana", "Level-1")], [])


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.ann", BRAT + "T3\tPER 0 3;9 13\tAna left\n", "discontinuous entities skipped: 1"),
        ("a.ann", BRAT + "E1\tMove:T1\nR2\tAt Arg1:E1 Arg2:T2\n", "links to skipped annotations skipped: 1"),
        ("a.ann", BRAT + "A1\tNegated T1\nM1\tRumoured T1\n", "attributes skipped: 2"),
        ("a.jsonl", lines({"text": TEXT, "spans": [], "answer": "reject"}), "rejected or ignored tasks skipped: 1"),
        ("a.jsonl", lines({"text": TEXT, "ents": [ANA]}), "lists under the unknown key 'ents' skipped: 1"),
        ("a.json", lines(task({"result": [], "was_cancelled": True})), "cancelled tasks skipped: 1"),
        ("a.json", lines(task(), task({"result": []})), "tasks that nobody annotated skipped: 1"),
        ("a.json", lines(task({"result": []}, {"result": []})), "further annotations of the same task skipped: 1"),
        ("a.json", lines(task({"result": [{"type": "choices"}]})), "results of the type 'choices' skipped: 1"),
        ("a.jsonl", lines({"text": TEXT, "events": ["click"]}), "lists under the unknown key 'events' skipped: 1"),
    ],
)
def test_what_a_document_cannot_hold_is_reported(read, name, content, warning, caplog):
    read(name, content)
    assert f"{name}: {warning}" in caplog.text


def test_label_studio_prefers_the_ground_truth(read):
    (document,) = read("a.json", lines(task({"result": []}, {"result": REGIONS, "ground_truth": True})))
    assert entities(document) == ENTITIES


GOOD = lines({"text": TEXT})
FAULTS = [
    ("a.conll", b"Oslo B-LOC\nwon O\nS\xe3o B-LOC\n", "line 3: this is not UTF-8"),
    ("a.txt", "Oslo won.".encode("utf-16"), "line 1: this is not UTF-8"),
    ("a.conll", "Oslo B-LOC\nwon O\nit\n", "line 3: expected 2 columns"),
    ("a.conll", "Oslo B-LOC\nwon O\nAna B_PER\n", "line 3: 'B_PER' in column 2 is not a tag"),
    ("a.conll", "Oslo\tB-LOC\nwon\tO\n#ana\tPER\n", "line 3: 'PER' in column 2 is not a tag"),
    ("a.conll", "Oslo B-LOC\nwon O\n#ana PER\n", "line 3: 'PER' in column 2 is not a tag"),
    ("a.conll", "the DT\ncat NN\n", "name the columns"),
    ("a.conll", "#begin document\n0 a -\n1 b (1\n#end document\n", "line 3: the bracket (1 is never closed"),
    ("a.conll", "#begin document\n0 a 1)\n#end document\n", "line 2: the bracket 1) closes a mention that is not"),
    ("a.conll", "#begin document\n0 a (1)\n1 b 7\n#end document\n", "line 3: '7' is not a list of brackets"),
    ("a.conll", "#begin document\n0 a (1)\n", "line 1: this document has no '#end document'"),
    ("a.conll", "#begin document\n#end document\n0 a -\n", "line 3: this row is outside"),
    ("a.conllu", conllu_row(1, "a") + conllu_row(2, "b", "Entity=(e1-x"), "line 2: the bracket (e1 is never closed"),
    ("a.conllu", conllu_row(1, "a") + "2\tb\n", "line 2: expected a word's number and 9 more columns"),
    ("a.jsonl", GOOD + '{"text": "cut', "line 2: invalid JSON"),
    ("a.jsonl", GOOD + "[1]\n", "line 2: expected an object"),
    ("a.jsonl", GOOD + '{"text": ' + "[" * 100_000, "line 2: the JSON is nested too deeply"),
    ("a.jsonl", GOOD + lines({"body": TEXT}), "line 2: expected a key 'text', 'tokens' or 'sentences'"),
    ("a.jsonl", lines({"text": "Ana", "entities": [OSLO]}), "line 1: the span 14-18 in entities lies outside"),
    ("a.jsonl", lines({"text": "Ana", "label": [[0, 9, "PER"]]}), "line 1: the span 0-9 in entities lies outside"),
    ("a.jsonl", lines({"text": "Ana", "label": [[0, 3]]}), "line 1: this is not a well-formed doccano record"),
    ("a.jsonl", lines({"text": TEXT} | SPERT), "line 1: the offsets may count characters or tokens"),
    ("a.json", json.dumps([SPERT, SPERT | {"tokens": ["Ana"]}]), "record 2: the span of words 0 to 1 lies outside"),
    ("a.json", json.dumps([SPERT | {"entities": []}]), "record 1: a Left relation names entity 0, but there are 0"),
    ("a.json", json.dumps([SPERT | {"entities": [ANA]}]), "record 1: the key 'type' is missing"),
    ("a.json", json.dumps([SPERT | {"tokens": TEXT}]), "record 1: the words of a sentence must be a list"),
    ("a.json", lines({"sentence": WORDS, "ner": [], "relations": [[0, 1, 3, 3, "L"]]}), "line 1: a L relation names"),
    ("a.json", lines({"sentences": [["Os", "##lo"]], "subtoken_map": [0, 0]}), "line 1: these sentences hold word"),
    ("a.json", lines({"tokens": WORDS, "ner_tags": ["O"]}), "line 1: there are 5 words but 1 tags"),
    ("a.json", lines({"tokens": ["Ana"], "tags": [1]}), "line 1: the numbers in 'tags' have no names"),
    ("a.json", json.dumps([task({"result": [LINK]})]), "record 1: a relation names 'a', which is not an entity"),
    ("a.ann", BRAT + "R2\tLeft Arg1:T1 Arg2:T9\n", "line 4: a relation names 'T9', which is not an entity"),
    ("a.ann", BRAT + "T3\tLOC 15 19\tOslo\n", "line 4: the span 15-19 should be 'Oslo', but the text there is 'slo '"),
    ("a.ann", BRAT + "T3\tLOC 15 99\tOslo\n", "line 4: the span 15-99 in entities lies outside"),
    ("a.ann", BRAT + "T2\tLOC 0 3\tAna\n", "line 4: the id T2 is used twice"),
    ("a.ann", BRAT + "T3\tLOC\n", "line 4: expected an annotation"),
]


@pytest.mark.parametrize(("name", "content", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_named_with_its_place(read, name, content, message):
    with pytest.raises(DataError, match=f"{re.escape(name)}.*{re.escape(message)}"):
        read(name, content)


@pytest.mark.parametrize(("names", "message"), [("token,ner", "one of them 'word'"), ("word,_,ner", "names 3 columns")])
def test_columns_that_do_not_fit(read, names, message):
    with pytest.raises(DataError, match=message):
        read("a.conll", "Oslo B-LOC\n", columns=names)


@pytest.mark.parametrize(
    "content", [GOOD * 5000, WITH_ENTITIES["iob1.txt"].join("\n\n") * 1000], ids=["jsonl", "conll"]
)
def test_documents_arrive_before_the_file_is_read(tmp_path, content):
    (tmp_path / "a").write_bytes(content.encode() + b"\xff")
    assert next(read_documents(tmp_path / "a")).text == TEXT


def test_a_folder_is_read_in_order_without_its_clutter(tmp_path):
    files = {"b.ann": BRAT, "b.txt": TEXT, "a/z.txt": "Hi.", "annotation.conf": "[x]", "README.md": "Hi", ".cache": "x"}
    (tmp_path / "a").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    documents = read_documents(tmp_path, purpose="texts")
    assert [(each.id, len(each.entities)) for each in documents] == [("z", 0), ("b", 2)]
    assert [each.text for each in read_documents(tmp_path, format="text")] == ["Hi.", TEXT]


@pytest.mark.parametrize("source", ["train.json", "data/train.json", "data/train/a"])
def test_a_missing_file_is_not_taken_for_a_dataset(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DataError, match="no such file or folder"):
        read_documents(source)
