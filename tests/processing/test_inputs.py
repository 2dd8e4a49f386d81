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


def test_a_table_from_parquet_gives_words_and_spans():
    rows = [{"words": ["Ana", "left"], "entities": [{"start": 4, "end": 8}]}, {"words": ["Go"], "entities": []}]
    table = pd.read_parquet(BytesIO(pd.DataFrame(rows).to_parquet()))
    assert list(map(found, tiny("ner")(table))) == [[("left", 4, 8)], []]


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


@pytest.mark.parametrize("task", sorted(features))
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
