"""The recipes of the bundled models run, here on a tiny backbone and made-up data."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from corpora import ROOT
from tiny import labelled

from asp_hf import load, predict
from asp_hf.checkpoints.catalogue import locate
from asp_hf.cli.recipes import read_recipe
from asp_hf.formats import read_documents, write_documents
from hub_cards.sources.asking import RECENT_CANDIDATES

CARDS = ROOT / "hub_cards"
JOB = labelled("Ana joined Acme.", [("Ana", "person"), ("Acme", "company")], [(0, 1, "works for")])
STORY = labelled("Ana met her brother. He waved.", clusters=[["Ana", "her"], ["her brother", "He"]])
ASKED = replace(JOB, asked={"entities": ["person", "company", "city"], "relations": ["works for", "lives in"]})
SAMPLES = {
    "ner": [replace(JOB, relations=[])],
    "ere": [JOB],
    "coref": [replace(STORY, scheme=scheme) for scheme in ("ontonotes", "litbank")],
    "open": [ASKED, replace(ASKED, entities=[replace(span, type=None) for span in JOB.entities], links_only=True)],
}
STAGES = {
    "small-ner": ["recipe"],
    "large-ner": ["recipe"],
    "small-ere": ["teacher", "recipe"],
    "small-coref": ["recipe"],
    "large-coref": ["first", "recipe"],
    "base-open": ["first", "recipe"],
    "large-open": ["recipe"],
}


@pytest.mark.parametrize("card", STAGES)
def test_each_stage_trains(card, backbone, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_documents(SAMPLES[card.partition("-")[2]], "sample.jsonl")
    settings = {}  # A stage inherits what it does not name.
    for stage in STAGES[card]:
        path = CARDS / f"asp-flan-t5-{card}" / f"{stage}.yaml"
        recipe = read_recipe(path)
        start = [] if Path(recipe["model"]).is_dir() else ["--model", backbone]
        dev = ["--dev", "sample.jsonl"] if "dev" in recipe else []
        status, _, error = command("train", path, *start, "--train", "sample.jsonl", *dev, "--max-steps", 2)
        assert status == 0, error
        model, processor = load(recipe["output"])
        settings |= recipe
        assert (model.config.task, model.config.named_labels) == (settings["task"], card.endswith("open"))
        # Left to itself, training takes `nested` and `reach` from the data.
        assert (model.config.nested, model.config.reach) == (settings["nested"], settings["reach"])
        assert processor.hide_singletons == recipe.get("hide_singletons", [])


def test_a_blend_lifts_the_relations_of_opens_own_weights_and_nothing_else(script, tmp_path):
    script("hub_cards/asp-flan-t5-base-open/blend.py", locate("open"), locate("open"), tmp_path / "blend")
    options = {"labels": ["person", "company"], "relations": ["knows"], "verify": False, "threshold": 1e-6}
    given = {"text": JOB.text, "entities": [{"start": span.start, "end": span.end} for span in JOB.entities]}
    before, after = (next(predict(*load(name), [given], **options)) for name in ("open", tmp_path / "blend"))
    odds = [[link.score / (1 - link.score) for link in each.relations] for each in (before, after)]
    assert after.entities == before.entities
    assert odds[0] and odds[1] == pytest.approx([math.e * each for each in odds[0]], rel=1e-3)


def test_the_open_data_keeps_relations_within_the_recipes_reach():
    assert read_recipe(CARDS / "asp-flan-t5-base-open" / "first.yaml")["recent_candidates"] == RECENT_CANDIDATES


def test_the_entity_script_writes_what_its_recipe_reads(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wikipedia = [
        f"crossner/{x}/{split}.txt" for x in ("literature", "politics", "science") for split in ("train", "dev")
    ]
    people = {
        **dict.fromkeys(["conll03/eng.train", "ewt_nner/train.conll", "ewt_nner/dev.conll"], "PER"),
        **dict.fromkeys([*wikipedia, "wnut17/train.conll"], "person"),
    }
    for name, label in people.items():
        inner = "\tO" if name.startswith("ewt") else ""
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data", name).write_text(f"Ana\tB-{label}{inner}\nleft\tO{inner}\n\n")

    script("hub_cards/asp-flan-t5-large-ner/prepare.py", "data", "runs/data")
    files = read_recipe(CARDS / "asp-flan-t5-large-ner" / "recipe.yaml")["train"]
    types = {span.type for file in files for document in read_documents(file) for span in document.entities}
    assert types == {"PER", "ORG", "LOC"}
    with pytest.raises(SystemExit, match=r"eng\.train: there is no such file"):
        script("hub_cards/asp-flan-t5-large-ner/prepare.py", "nowhere", "runs/data")
