"""Nothing that is pushed holds a secret, a pickle or a local path, and nothing private goes to a public repository."""

import pytest
from huggingface_hub import constants
from huggingface_hub.hf_api import api
from stand_in_hub import stand_in_hub
from tiny import DOCUMENTS, QUICK, random_model
from transformers.utils.hub import hf_api

from asp_hf import train

TOKEN = "hf_not_a_real_token"


@pytest.fixture
def hub(monkeypatch, backbone):
    """Takes `backbone` so that the tokenizer is downloaded before the Hub is replaced."""
    with stand_in_hub() as server:
        for shared_client in (api, hf_api()):  # They keep their first address, and would push to the real Hub.
            monkeypatch.setattr(shared_client, "endpoint", server.url)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server


def push(backbone, output, **settings):
    pushing = {"push_to_hub": True, "hub_model_id": "org/ships", "hub_token": TOKEN}
    train(backbone, DOCUMENTS["ner"], output=output, max_steps=2, save_steps=1, **QUICK | pushing | settings)


@pytest.mark.parametrize("strategy", ["every_save", "all_checkpoints"])
def test_training_pushes_the_model_alone(hub, backbone, tmp_path, strategy):
    push(backbone, tmp_path, hub_strategy=strategy)
    files = hub.repositories["org/ships"]
    assert {"model.safetensors", "modeling_asp.py", "tokenizer.json"} <= files.keys()
    assert {name.rpartition(".")[2] for name in files} == {"safetensors", "py", "json", "md"}
    assert not [name for name, data in files.items() if TOKEN.encode() in data or bytes(tmp_path.parent) in data]
    assert b'model="org/ships"' in files["README.md"]


def test_an_adapter_of_a_local_base_is_refused_before_training(hub, backbone, tmp_path):
    with pytest.raises(ValueError, match="local folder"):
        push(backbone, tmp_path, lora=True)
    assert hub.repositories == {}


def test_a_private_push_never_goes_to_a_public_repository(hub, backbone, tmp_path, command):
    hub.repositories["org/ships"] = {}
    with pytest.raises(ValueError, match="is public"):
        push(backbone, tmp_path / "run", hub_private_repo=True)
    model, _ = random_model("ner")
    with pytest.raises(ValueError, match="is public"):
        model.push_to_hub("org/ships", private=True)
    model.save_pretrained(tmp_path / "model")
    assert "is public" in command("export", tmp_path / "model", tmp_path / "a", "--push", "org/ships", "--private")[2]
    assert hub.repositories["org/ships"] == {}
    assert command("export", tmp_path / "model", tmp_path / "b", "--push", "org/new", "--private")[0] == 0
    assert "config.json" in hub.repositories["org/new"]


def test_saving_with_a_push_keeps_the_same_rules(hub, tmp_path):
    model, _ = random_model("ner")
    (tmp_path / "secrets.py").write_text(TOKEN)
    hub.repositories["org/ships"] = {"adapter_config.json": b"{}"}
    with pytest.raises(ValueError, match="is public"):
        model.save_pretrained(tmp_path, push_to_hub=True, repo_id="org/ships", private=True)
    model.save_pretrained(tmp_path, push_to_hub=True, repo_id="org/ships")
    assert hub.repositories["org/ships"].keys() == {file.name for file in tmp_path.iterdir()} - {"secrets.py"}
