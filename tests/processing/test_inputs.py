"""Tables, columns and datasets as inputs, and results as columns."""

import pickle
from io import BytesIO

import pandas as pd
import pytest
from datasets import Dataset, Features
from pipelines import bundled, found, tiny
from tiny import TEXTS, named_model, random_model
from transformers import pipeline

from asp_hf import DataError, Document, Span, features, predict
from asp_hf.formats import load_dataset, read_documents, write_documents

ANA = "Ana moved to Oslo."


@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
@pytest.mark.parametrize("dtype", [object, "str", "string"])
def test_a_table_or_a_column_has_a_result_for_each_row(task, dtype):
    find = tiny(task)
    table = pd.DataFrame({"id": [7, 8, 9], "text": pd.array([TEXTS[0], None, TEXTS[3]], dtype)}, index=[2, 2, 0])
    expected = find([TEXTS[0], "", TEXTS[3]])
    assert found(expected[0])
    for inputs in (table, table.text, table.text.tolist(), Dataset.from_pandas(table)):
        assert find(inputs) == expected
    assert find(table[:0]) == []


def test_pandas_can_apply_a_pipeline():
    table = pd.DataFrame({"text": [TEXTS[0], None]})
    expected = [tiny("ner")(TEXTS[0]), []]
    assert table.text.map(tiny("ner")).tolist() == table.apply(tiny("ner"), axis=1).tolist() == expected


def test_predict_and_the_processor_read_a_table():
    model, processor = tiny("ner").model, tiny("ner").processor
    table = pd.DataFrame({"id": ["a", "b"], "text": [ANA, None]})
    assert [(d.id, d.text) for d in predict(model, processor, table)] == [("a", ANA), ("b", "")]
    assert processor(table)["input_ids"].equal(processor(ANA)["input_ids"])


def test_a_tables_other_columns_steer_prediction_only_as_records():
    rows = [{"words": ["Ana", "left"], "entities": [{"start": 4, "end": 8}]}, {"words": ["Go"], "entities": []}]
    table, find = pd.read_parquet(BytesIO(pd.DataFrame(rows).to_parquet())), tiny("ner")
    assert list(map(found, find(table.to_dict("records")))) == [[("left", 4, 8)], []]
    assert find(table) == table.apply(find, axis=1).tolist() == find(table[["words"]]) != find(rows)


def test_a_column_of_classes_names_no_labels():
    find, rows = pipeline("asp-extract", model=named_model()[0], labels=["a"]), [{"text": TEXTS[3], "labels": ["pos"]}]
    assert find(pd.DataFrame(rows)) == find(Dataset.from_list(rows)) == find([TEXTS[3]]) != find(rows)


def test_a_column_with_text_in_its_index_is_no_row():
    column = pd.Series([ANA, TEXTS[0], TEXTS[3]], index=["title", "text", "summary"])
    assert tiny("ner")(column) == tiny("ner")(column.tolist())
    with pytest.raises(DataError, match="a row or a column"):
        tiny("ner")(column.rename("body"))


def test_what_a_model_cannot_do_is_refused_at_once():
    with pytest.raises(DataError, match="not int"):
        tiny("ner")(5)
    with pytest.raises(ValueError, match="fixed labels"):
        tiny("ner")({"text": ANA, "labels": ["drug"]})
    with pytest.raises(DataError, match="longer than 300 characters"):
        pipeline("asp-extract", model=named_model()[0], labels=["person", "a word " * 2000])


@pytest.mark.filterwarnings("ignore:The backbone cannot read")
def test_a_label_that_the_backbone_cannot_read_is_refused_unless_it_was_learnt():
    model, processor = named_model()
    with pytest.raises(DataError, match="cannot read the label '药物'"):
        processor(ANA, labels=["person", "药物"])
    assert next(predict(model, processor, [ANA], labels={"药物": "drug"})).asked["entities"] == ["药物"]
    processor.entity_labels = ["药物"]
    assert next(predict(model, processor, [ANA])).asked["entities"] == ["药物"]


def test_what_holds_no_text_is_named():
    with pytest.raises(DataError, match=r"the DataFrame has no column \"text\", only \['id', 'body'\]"):
        tiny("ner")(pd.DataFrame({"id": [1], "body": [ANA]}))
    with pytest.raises(DataError, match=r"input 1: .* not int"):
        tiny("ner")(pd.Series([ANA, 7]))


@pytest.mark.parametrize("task", ["asp-ner", "asp-ere"])
def test_a_dataset_of_plain_text_fixes_no_spans(task, tmp_path, caplog):
    (tmp_path / "r.txt").write_text(ANA)
    dataset = load_dataset(tmp_path / "r.txt")
    assert dataset[0]["entities"] == []
    assert [document.text for document in read_documents(dataset)] == [ANA]
    assert not caplog.text
    for inputs in (dataset, dataset.to_pandas(), [dataset[0]]):
        assert list(map(found, bundled(task)(inputs))) == [[("Ana", 0, 3), ("Oslo", 13, 17)]]


def test_labelled_rows_fix_their_spans_even_to_none(tmp_path):
    write_documents([Document(ANA, entities=[Span(13, 17, "LOC")]), Document(ANA)], tmp_path / "gold.jsonl")
    assert list(map(found, bundled("asp-ner")(load_dataset(tmp_path / "gold.jsonl")))) == [[("Oslo", 13, 17)], []]
    assert bundled("asp-ner")({"text": ANA, "entities": []}) == []


@pytest.mark.parametrize("task", sorted(features.keys() - {"events"}))
def test_features_let_a_map_begin_with_empty_results(task):
    named = task == "asp-extract"
    find = pipeline(task, model=named_model()[0], labels=["a", "b"], relations=["c"]) if named else tiny(task[4:])

    def columns(row):
        return {"entities": find(row["text"])} if task == "asp-ner" else find(row["text"])

    dataset = Dataset.from_dict({"text": ["", TEXTS[3]]})
    typed = Features(dataset.features | features[task])
    mapped = dataset.map(columns, features=typed, writer_batch_size=1, new_fingerprint="unhashed")
    assert mapped.to_list() == [row | columns(row) for row in dataset]
    assert all(mapped[1].values())


def test_pickled_inputs_can_be_decoded():
    model, processor = random_model("ere")
    inputs = processor(TEXTS)
    prediction = model.generate(**inputs)
    copy = pickle.loads(pickle.dumps(inputs))
    assert copy["input_ids"].equal(inputs["input_ids"])
    assert processor.batch_decode(prediction, copy) == processor.batch_decode(prediction, inputs)
