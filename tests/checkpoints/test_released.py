"""What a release stored opens whole. The files in `released/` were written by that release, and never change.

Format 1 is that of commit c32c7fd. In format 2, `ere` reads its labels by name, `coref` keeps names apart,
`adapter` is in 8 bits, and `peft-adapter` in PEFT's layout. In format 3, `ere` has a verifier and trusts one relation.
In format 4, that verifier has an adapter.
Each model stands beside its own predictions; an adapter's base is `ere`.
"""

import json
from pathlib import Path

import pytest

from asp_hf import load, predict
from asp_hf.formats import read_documents
from asp_hf.modeling import configuration_asp
from asp_hf.processing import processor_settings

LATEST = max(configuration_asp.FORMAT_VERSION, processor_settings.FORMAT_VERSION)


@pytest.fixture(autouse=True, params=range(1, LATEST + 1))
def in_release(request, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "released" / f"format-{request.param}")


def scores(documents):
    return [item.score for d in documents for item in (*d.entities, *d.relations, *d.mentions)]


def test_the_stored_models_predict_what_they_did():
    folders = [config.parent for config in Path().glob("*/config.json")]
    assert folders
    for folder in folders:
        stored = list(read_documents(f"{folder}.jsonl"))
        model, processor = load(folder)
        found = list(predict(model, processor, [document.text for document in stored]))
        assert found == stored
        # Weighing names gives every cluster a least probability of 1e-4, which format 2's release did not.
        assert scores(found) == pytest.approx(scores(stored), abs=5e-4 if processor.separate_names else 1e-4)


def test_stored_json_lines_keep_every_layer():
    (document,) = read_documents("every-layer.jsonl")
    assert document.to_dict() == json.loads(Path("every-layer.jsonl").read_bytes())
