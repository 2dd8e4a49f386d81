"""Datasets in, in the layouts found on the Hub, and datasets out."""

import datasets
import pytest
from datasets import ClassLabel, Dataset, DatasetDict, Features, List, Value

from asp_hf.formats import load_dataset, read_documents, write_documents
from asp_hf.processing.document import DataError, Document, Relation, Span

WORDS = ["Ana", "Lima", "left", "Oslo"]
ENTITIES = [Span(0, 8, "PER"), Span(14, 18, "LOC")]


def tagged():
    names = ClassLabel(names=["B-LOC", "B-PER", "I-PER", "O"])
    features = Features(tokens=List(Value("string")), ner_tags=List(names))
    return Dataset.from_dict({"tokens": [WORDS], "ner_tags": [[1, 2, 3, 0]]}, features=features)


def test_class_labels_name_the_tags():
    for dataset in (tagged(), tagged().with_format("numpy"), tagged().to_iterable_dataset()):
        assert [document.entities for document in read_documents(dataset)] == [ENTITIES]


@pytest.mark.parametrize("kind", [int, str])
def test_unnamed_tags_get_no_invented_names(kind):
    with pytest.raises(DataError, match="the numbers in 'ner_tags' have no names"):
        list(read_documents(Dataset.from_dict({"tokens": [WORDS], "ner_tags": [[*map(kind, (1, 2, 0, 5))]]})))


@pytest.mark.parametrize(
    ("entities", "relations"),
    [
        (
            [{"type": "PER", "start": 0, "end": 2}, {"type": "LOC", "start": 3, "end": 4}],
            [{"type": "Left", "head": 0, "tail": 1}],
        ),
        ({"type": ["PER", "LOC"], "start": [0, 3], "end": [2, 4]}, {"type": ["Left"], "head": [0], "tail": [1]}),
    ],
)
def test_conll04_layout(entities, relations):
    (document,) = read_documents(Dataset.from_list([{"tokens": WORDS, "entities": entities, "relations": relations}]))
    assert (document.entities, document.relations) == (ENTITIES, [Relation(0, 1, "Left")])


def test_litbank_layout():
    row = {"doc_name": "d", "sentences": [WORDS, ["She", "waved"]], "coref_chains": [[[0, 0, 1], [1, 0, 0]]]}
    (document,) = read_documents(Dataset.from_list([row]))
    assert (document.id, document.clusters) == ("d", [[Span(0, 8), Span(19, 22)]])
    with pytest.raises(DataError, match="row 0: the mention of words 3 to 4 lies outside its sentence"):
        list(read_documents([row | {"coref_chains": [[[0, 3, 4]]]}]))


def test_ontonotes_layout_has_a_document_for_each_part():
    sentences = [
        {"part_id": 0, "words": WORDS, "speaker": "Bo", "coref_spans": [[5, 0, 1]]},
        {"part_id": 0, "words": ["She", "waved"], "speaker": None, "coref_spans": [[5, 0, 0]]},
        {"part_id": 1, "words": ["Yes"], "speaker": "Cy", "coref_spans": []},
    ]
    first, second = read_documents(Dataset.from_list([{"document_id": "d", "sentences": sentences}]))
    assert (first.id, first.clusters, first.speakers) == ("d_0", [[Span(0, 8), Span(19, 22)]], [Span(0, 18, "Bo")])
    assert (second.id, second.text) == ("d_1", "Yes")


@pytest.mark.parametrize(
    ("source", "request_"),
    [
        ("org/corpus", ("org/corpus", None, None)),
        ("org/corpus:test", ("org/corpus", None, "test")),
        ("org/corpus:split_0:test[:5]", ("org/corpus", "split_0", "test[:5]")),
        ("org/corpus:test[:5]", ("org/corpus", None, "test[:5]")),
    ],
)
def test_hub_ids_name_config_and_split(source, request_, monkeypatch):
    def load(name, config, split):
        assert (name, config, split) == request_
        return tagged() if split else DatasetDict(train=tagged())

    monkeypatch.setattr(datasets, "load_dataset", load)
    assert [document.entities for document in read_documents(source)] == [ENTITIES]


def test_one_of_several_splits_must_be_chosen():
    with pytest.raises(DataError, match="has the splits train, test"):
        list(read_documents(DatasetDict(train=tagged(), test=tagged())))


def test_a_loaded_dataset_holds_the_same_documents(tmp_path, caplog):
    entities, relations = [Span(0, 3, "PER", 0.25), Span(9, 13)], [Relation(0, 1, "Left", 0.5)]
    full = Document.from_words([["Ana", "left", "Oslo"]], entities=entities, relations=relations, scheme="s")
    documents = [Document("2024-01-02", id="2024-01-02"), full, Document("a b", clusters=[[Span(0, 1), Span(2, 3)]])]
    write_documents(documents, tmp_path / "a.jsonl")
    dataset = load_dataset(tmp_path / "a.jsonl")
    assert [Document.from_dict(row).to_dict() for row in dataset] == [each.to_dict() for each in documents]
    assert list(read_documents(dataset)) == documents
    assert not caplog.text


def test_parquet_keeps_the_names_of_class_labels(tmp_path):
    tagged().to_parquet(tmp_path / "a.parquet")
    assert [each.entities for each in read_documents(tmp_path / "a.parquet")] == [ENTITIES]
