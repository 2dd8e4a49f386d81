"""The bundled models: their names, their accuracy, and going on from them."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch
from corpora import ROOT, corpus
from tiny import labelled, random_model

import asp_hf
from asp_hf import ASPConfig, load, predict, prepare_model
from asp_hf.checkpoints.catalogue import CATALOGUE, locate
from asp_hf.formats import read_documents
from asp_hf.metrics import score
from asp_hf.modeling.adapters import read_adapter

# Model-written and model-labelled, so that the models are held to something where the corpora are absent.
SAMPLE = """
[Marta Olsen|PER] works for [Siemens|ORG] in [Munich|LOC].
Police in [Nairobi|LOC] said that [Peter Kamau|PER] had left for [Uganda|LOC] on Monday.
The [European Central Bank|ORG] kept its rates unchanged, [Christine Lagarde|PER] said.
[Toyota|ORG] will close a plant near [Melbourne|LOC] next year.
[Tom Reed|PER], a spokesman for the [Red Cross|ORG], spoke in [Geneva|LOC].
It rained all day, so we stayed in.
"""
KINDS = {"ner": ["PER", "ORG", "LOC"], "ere": ["Peop", "Org", "Loc"], "open": ["person", "organization", "location"]}


def bundled(*names):
    return [pytest.param(name, marks=[pytest.mark.slow] * name.endswith("-large")) for name in names]


def test_the_catalogue_says_what_the_folders_hold(command):
    _, listing, _ = command("models")
    assert {folder.name for folder in Path(locate("ner")).parent.iterdir()} == CATALOGUE.keys()
    for name, model in CATALOGUE.items():
        config = ASPConfig.from_pretrained(locate(name))
        assert (config.pipeline_task, config.base_model) == (model.task, model.backbone)
        assert any(line.split()[:2] == [name, model.task] and model.f1 in line for line in listing.splitlines())
        card = ROOT / "hub_cards" / f"asp-{model.backbone.split('/')[1]}-{name.removesuffix('-large')}" / "README.md"
        for page in (card, ROOT / "docs" / "results.md"):
            assert all(f1 in page.read_text(encoding="utf-8") for f1 in model.f1.split(" / ")), (name, page)


def test_a_users_model_keeps_a_name_that_was_free_in_earlier_releases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("open", "ner"):
        random_model("coref")[0].save_pretrained(name)
    assert asp_hf.pipeline("open").task == "asp-coref"
    assert locate("ner") != "ner"


@pytest.mark.parametrize("name", bundled("ner", "ere", "open", "ner-large", "open-large"))
def test_plain_sentences(name, tmp_path):
    labels, text = KINDS[name.removesuffix("-large")], SAMPLE
    for old, new in zip(KINDS["ner"], labels, strict=True):
        text = text.replace(f"|{old}]", f"|{new}]")
    (tmp_path / "sample.txt").write_text(text)
    gold = list(read_documents(tmp_path / "sample.txt"))
    found = predict(*load(name), gold, labels=labels if name.startswith("open") else None)
    assert (
        score(gold, [document.keep_entities(lambda span: span.type in labels) for document in found])["entity_f1"] > 0.9
    )


@pytest.mark.parametrize("name", bundled("coref", "coref-large"))
def test_a_familys_members_stay_apart(name):
    text = (
        "Mr. Bennet was among the first to call on Mr. Bingley. He said nothing of it to Mrs. Bennet, who was cross. "
        "Elizabeth Bennet was trimming a hat. Mr. Bingley came with Mr. Darcy, and Bingley danced twice with Jane. "
        "Darcy would not dance with Lizzy, and Mrs. Bennet never forgave him."
    )
    found = asp_hf.pipeline(name)({"text": text, "scheme": "litbank"})
    cast = dict(zip(found["names"], ([mention["word"] for mention in c] for c in found["clusters"]), strict=True))
    assert {"Mr. Bennet", "Mrs. Bennet", "Elizabeth Bennet", "Mr. Bingley", "Mr. Darcy", "Jane"} <= cast.keys()
    assert ("Lizzy" in cast["Elizabeth Bennet"], "Darcy" in cast["Mr. Darcy"]) == (True, True)


@pytest.mark.parametrize("size", ["", pytest.param("-large", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("name", "file", "count", "metric", "least"),
    [
        ("ner", "conll03/eng.testa", 6, "entity_f1", 0.9),
        ("ere", "conll04/dev.json", 60, "relation_f1", 0.6),
        ("coref", "litbank/coref/dev.conll", 1, "conll_f1", 0.62),
        ("open", "crossner/politics/dev.txt", 20, "entity_f1", 0.6),
    ],
)
def test_a_least_f1_on_a_sample_of_dev_data(name, size, file, count, metric, least):
    if name + size not in CATALOGUE:
        pytest.skip("there is no such model")
    gold = [replace(document, scheme="litbank") for document in read_documents(corpus(file))][:count]
    labels = {s.type: s.type.replace("party", " party") for d in gold for s in d.entities} if name == "open" else None
    assert score(gold, predict(*load(name + size), gold, labels=labels))[metric] >= least


def test_training_goes_on_at_the_rank_of_earlier_releases():
    data = [labelled("Ana moved to Oslo.", [("Ana", "PER"), ("Oslo", "LOC")])]
    model, processor = prepare_model("ner", data, lora=True, lora_rank=16, keep_labels=True)
    assert {len(weight) for name, weight in model.named_parameters() if "lora_A" in name} == {16}
    assert next(predict(model, processor, data)).entities == data[0].entities


def test_data_with_two_relations_on_a_pair_lifts_eres_limit_of_one():
    entities = [("Ana", "Peop"), ("Oslo", "Loc")]
    data = [labelled("Ana was born and died in Oslo.", entities, [(0, 1, "Born"), (0, 1, "Died")])]
    assert not prepare_model("ere", data, lora=True)[0].config.exclusive_relations


def test_a_compact_export_keeps_the_weights_within_its_precision(command, tmp_path):
    original = read_adapter(locate("ner"))
    for bits in (8, 16):
        assert command("export", "ner", tmp_path / str(bits), "--compact", "--bits", bits)[0] == 0
        stored = read_adapter(str(tmp_path / str(bits)))
        torch.testing.assert_close(stored, original, atol=1e-4, rtol=1e-3, check_dtype=False)
    small, large = (sum(f.stat().st_size for f in tmp_path.glob(f"{bits}/*.safetensors")) for bits in (8, 16))
    assert small < 0.55 * large
