import pickle

import pandas as pd
import pyarrow as pa
import pytest
from datasets import Dataset
from pipelines import nearly
from tiny import TEXTS, random_model

from asp_hf import BatchPredictor, DataError

COLUMNS = {"text": ["", None, TEXTS[0], TEXTS[3]], "labels": [1, 2, 3, 4]}


@pytest.fixture(scope="module", params=["ner", "coref"])
def predictor(request, tmp_path_factory):
    random_model(request.param)[0].save_pretrained(folder := tmp_path_factory.mktemp("model"))
    return BatchPredictor(folder, threshold=0)


@pytest.fixture(scope="module")
def expected(predictor):
    results = [each if isinstance(each, dict) else {"entities": each} for each in predictor.pipeline(COLUMNS["text"])]
    assert all(results[2].values())
    return nearly({"labels": COLUMNS["labels"]} | {name: [each[name] for each in results] for name in results[0]})


def test_each_kind_of_batch_comes_back_with_the_results(predictor, expected):
    frame = pd.DataFrame(COLUMNS, index=[7, 7, 3, 1])
    found = predictor(frame)
    assert (list(found.index), list(frame)) == ([7, 7, 3, 1], list(COLUMNS))
    assert found.drop(columns="text").to_dict("list") == expected
    assert predictor(pa.table(COLUMNS)).drop_columns("text").to_pydict() == expected
    assert predictor(COLUMNS) == {"text": COLUMNS["text"], **expected}


def test_an_iterator_of_frames_gives_one_as_spark_needs(predictor, expected):
    frame = pd.DataFrame(COLUMNS)
    parts = predictor(iter([frame[:0], frame[:3], frame[3:]]))
    assert pd.concat(parts).drop(columns="text").to_dict("list") == expected


def test_a_dataset_is_mapped_and_as_arrow_may_start_with_an_empty_batch(predictor, expected):
    dataset = Dataset.from_dict(COLUMNS)
    assert dataset.map(predictor, batched=True, remove_columns="text").to_dict() == expected
    found = dataset.with_format("arrow").map(predictor, batched=True, batch_size=1, writer_batch_size=1)
    assert found.remove_columns("text").to_dict() == expected
    with pytest.raises(DataError, match="batched=True"):
        dataset.map(predictor)


def test_it_pickles_without_its_model(predictor, expected):
    assert predictor(COLUMNS)
    assert len(pickled := pickle.dumps(predictor)) < 1000
    assert pickle.loads(pickled)(COLUMNS) == {"text": COLUMNS["text"], **expected}


def test_no_column_is_replaced_or_guessed(predictor):
    twice = predictor(predictor(COLUMNS))
    assert {"entities", "predicted_entities"} <= twice.keys() or {"names", "predicted_names"} <= twice.keys()
    with pytest.raises(DataError, match="no column 'body'"):
        BatchPredictor("missing", text_column="body")(COLUMNS)
