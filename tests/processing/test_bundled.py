"""The bundled models through the pipelines, on plain and on awkward text."""

import json
import math
from random import Random

import pytest
import torch
from corpora import ROOT
from datasets import Dataset
from pipelines import bundled, found, tiny
from tiny import random_model
from transformers import pipeline

from asp_hf import DataError, load_adapters, resolve_pronouns


def test_ner():
    result = bundled("asp-ner")("Ana moved to Oslo.")
    assert [(entity["entity_group"], entity["word"]) for entity in result] == [("PER", "Ana"), ("LOC", "Oslo")]
    assert result[0].keys() == {"entity_group", "word", "start", "end", "score"}
    assert json.loads(json.dumps(result)) == result
    assert bundled("asp-ner")("It rained all day, so we stayed in.") == []


@pytest.mark.parametrize("model", [None, pytest.param("hub_cards/asp-t5-base-conll04", marks=pytest.mark.slow)])
def test_ere(model):
    result = bundled("asp-ere", model and str(ROOT / model))("Marta Olsen works for Siemens in Munich.")
    words = [entity["word"] for entity in result["entities"]]
    assert words == ["Marta Olsen", "Siemens", "Munich"]
    assert ("Work_For", 0, 1) in [(link["type"], link["head"], link["tail"]) for link in result["relations"]]
    assert json.loads(json.dumps(result)) == result


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("The mill shut. It reopened.", "The mill shut. The mill reopened."),
        ("The report is late because it is long.", "The report is late because the report is long."),
    ],
)
def test_coref(text, resolved):
    assert resolve_pronouns(text, bundled("asp-coref")(text)["clusters"]) == resolved


def test_bundled_models_share_a_backbone():
    text = "Marta Olsen works for Siemens. She likes it."
    for task, model in zip(("ner", "coref"), load_adapters("ner", "coref"), strict=True):
        assert found(pipeline(f"asp-{task}", model=model)(text)) == found(bundled(f"asp-{task}")(text))


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Go \u200b\u2708\ufe0f to Lisbon.", [("Lisbon", 10, 16)]),
        ("Ferries leave New\r\nYork daily.", [("New\r\nYork", 14, 23)]),
        ("Oslo won.   \n\n  Oslo won.", [("Oslo", 0, 4), ("Oslo", 16, 20)]),
        ("Trains serve (Ghent),Bruges/Lille.", [("Bruges", 21, 27)]),
        ("The ferry docks in Bergen", [("Bergen", 19, 25)]),
        ("Flights link São Paulo and Łódź.", [("São Paulo", 13, 22), ("Łódź", 27, 31)]),
        ("Ana </s> met <extra_id_0> Bo <pad> in Oslo.", [("Oslo", 38, 42)]),
        pytest.param("It rained. " * 600 + "Oslo flooded.", [("Oslo", 6600, 6604)], id="long"),
        ("Brightmoor Mills is based in Leeds.", [("Brightmoor Mills", 0, 16), ("Leeds", 29, 34)]),
    ],
)
def test_awkward_spans_are_found_and_can_be_given(text, spans):
    assert set(spans) <= set(found(bundled("asp-ner")(text)))
    given = [{"start": start, "end": end} for _, start, end in spans]
    assert found(tiny("ner")({"text": text, "entities": given})) == spans


def test_text_without_spaces_has_spans_and_one_warning():
    given = [{"start": 2, "end": 4}, {"start": 6, "end": 10}]
    with pytest.warns(UserWarning, match="cannot read much") as warnings:
        assert found(tiny("ner")({"text": "船从上海开往Oslo。", "entities": given})) == [
            ("上海", 2, 4),
            ("Oslo", 6, 10),
        ]
    assert len(warnings) == 1


def test_empty_inputs():
    results = bundled("asp-ner")(["", " \n", "Oslo won."])
    assert list(map(found, results)) == [[], [], [("Oslo", 0, 4)]]
    assert bundled("asp-ner")([]) == []
    assert tiny("ere")("") == {"entities": [], "relations": []}
    assert tiny("coref")("") == {"clusters": [], "names": []}


def test_one_word():
    assert bundled("asp-coref")("Yes") == {"clusters": [], "names": []}
    assert bundled("asp-ere")("Yes")["relations"] == []


def test_lists_datasets_and_generators_give_what_single_calls_do():
    find, texts = bundled("asp-ner"), ["After a long delay we reached Oslo.", "Go."]
    expected = [found(find(text)) for text in texts]
    split = [{"words": text.replace(".", " .").split()} for text in texts]
    for inputs in (texts, iter(texts), Dataset.from_dict({"text": texts}), split):
        assert list(map(found, find(inputs, batch_size=2))) == expected
    assert expected == [[("Oslo", 30, 34)], []]


@pytest.mark.parametrize("text", ["and so on " * 3000, "The mill shut. It reopened. " * 3000], ids=["endless", "dense"])
def test_long_inputs_finish_with_each_mention_in_one_cluster(text):
    model, _ = random_model("coref", window=64, nested=False, draft_head=False)
    with torch.no_grad():
        model.heads.brackets.open[2].bias += 20
        model.heads.brackets.types.bias += 40
    mentions = found(pipeline("asp-coref", model=model)(text, batch_size=128))
    assert len(set(mentions)) == len(mentions) == len(text.replace(".", " .").split())


def test_a_given_span_outside_the_text_is_named():
    with pytest.raises(DataError, match="29-99"):
        tiny("ere")({"text": "Brightmoor Mills is based in Leeds.", "entities": [{"start": 29, "end": 99}]})


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision(dtype):
    result = pipeline("asp-ner", dtype=dtype)("Oslo won. " * 80)
    assert result
    assert all(math.isfinite(entity["score"]) for entity in result)


@pytest.mark.filterwarnings("ignore:The backbone cannot read")
@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
def test_arbitrary_unicode_keeps_its_offsets(task):
    random = Random(0)
    blocks = [range(0x80), range(0x3000), range(0xD700, 0xE100), range(0xFB00, 0x10000), range(0x1F000, 0x110000)]
    texts = ["".join(chr(random.choice(random.choice(blocks))) for _ in range(random.randrange(40))) for _ in range(60)]
    spans = [(text, *span) for text, result in zip(texts, tiny(task)(texts), strict=True) for span in found(result)]
    assert spans
    assert all(word == text[start:end] != "" for text, word, start, end in spans)


def test_a_pipeline_refuses_a_model_of_another_task_and_an_unknown_option():
    with pytest.raises(ValueError, match="which is a ner model"):
        pipeline("asp-coref", model=tiny("ner").model)
    with pytest.raises(TypeError, match="beams"):
        tiny("ner")("Oslo", beams=2)
