"""Nothing that is pushed holds a secret, a pickle or a local path, and nothing private goes to a public repository."""

import json

import pytest
from huggingface_hub import ModelCard, constants
from huggingface_hub.hf_api import api
from huggingface_hub.utils import _http
from peft import PeftModel
from stand_in_hub import stand_in_hub
from tiny import DOCUMENTS, QUICK, random_model
from transformers import AutoModel
from transformers.utils.hub import hf_api

from asp_hf import load, prepare_model, train

TOKEN = "hf_not_a_real_token"


@pytest.fixture
def hub(monkeypatch, backbone, tmp_path_factory):
    """Takes `backbone` so that the tokenizer is downloaded before the Hub is replaced."""
    with stand_in_hub() as server:
        for shared_client in (api, hf_api()):  # They keep their first address, and would push to the real Hub.
            monkeypatch.setattr(shared_client, "endpoint", server.url)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        files = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("cache")))
        monkeypatch.setattr(_http.time, "sleep", lambda seconds: None)  # Between tries after a server error.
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
    assert {name.rpartition(".")[2] for name in files} == {"safetensors", "py", "json", "md", "txt"}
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
    saved = {file.name for file in tmp_path.iterdir()} - {"secrets.py"}
    assert hub.repositories["org/ships"].keys() == saved | {"handler.py", "requirements.txt"}


LICENSED = "---\nlicense: cc-by-nc-4.0\nextra_gated_prompt: No resale.\ntags: [ships]\n---\n"


def published_card(hub):
    return ModelCard(hub.repositories["org/ships"]["README.md"].decode())


def add_licence(folder):
    card = ModelCard.load(folder / "README.md")
    card.data.license = "cc-by-nc-4.0"
    card.save(folder / "README.md")
    (folder / "LICENSE").write_text("No resale.")


@pytest.fixture(params=["push_to_hub", "save_pretrained", "export", "train"])
def publish(request, backbone, tmp_path, command):
    """Each way to push the model that is stored in `tmp_path / "model"`."""
    folder = tmp_path / "model"
    random_model("ner")[0].save_pretrained(folder)

    def export():
        status, _, error = command("export", folder, tmp_path / "export", "--push", "org/ships")
        if status:
            raise OSError(error)

    return {
        "push_to_hub": lambda: load(folder)[0].push_to_hub("org/ships"),
        "save_pretrained": lambda: load(folder)[0].save_pretrained(folder, push_to_hub=True, repo_id="org/ships"),
        "export": export,
        "train": lambda: push(backbone, tmp_path / "run"),
    }[request.param]


@pytest.mark.parametrize("text", ["", "# Ships\n\nWritten by hand.\n"])
def test_a_push_keeps_the_repositorys_card_and_licence(hub, publish, text):
    hub.repositories["org/ships"] = {"README.md": (LICENSED + text).encode(), "LICENSE": b"Ours."}
    publish()
    card = published_card(hub)
    assert (card.data.license, card.data["extra_gated_prompt"]) == ("cc-by-nc-4.0", "No resale.")
    assert set(card.data.tags) == {"ships", "asp", "asp-ner"}
    assert card.text == text if text else 'model="org/ships"' in card.text
    assert hub.repositories["org/ships"]["LICENSE"] == b"Ours."


@pytest.mark.parametrize("publish", ["push_to_hub", "save_pretrained", "export"], indirect=True)
def test_a_push_brings_the_models_own_licence(hub, publish, tmp_path):
    add_licence(tmp_path / "model")
    publish()
    assert published_card(hub).data.license == "cc-by-nc-4.0"
    assert published_card(hub).text.count('model="org/ships"') == 1
    assert hub.repositories["org/ships"]["LICENSE"] == b"No resale."


def test_a_card_that_cannot_be_fetched_stops_the_push(hub, publish):
    hub.repositories["org/ships"], hub.failing = {"README.md": LICENSED.encode()}, {"README.md"}
    with pytest.raises(OSError, match="on the Hub"):
        publish()
    assert hub.repositories["org/ships"] == {"README.md": LICENSED.encode()}


def test_a_second_push_renews_our_part_of_the_card_and_keeps_the_rest(hub):
    first, second = random_model("ner")[0], random_model("ere", entity_labels=["X", "Y", "Z"])[0]
    first.config.provenance, second.config.provenance = ({"scores": {"entity_f1": f1}} for f1 in (0.25, 0.75))
    first.push_to_hub("org/ships", tags=["ships"])
    hub.repositories["org/ships"]["README.md"] += b"\nNot for sale.\n"
    second.push_to_hub("org/ships")
    card = published_card(hub)
    assert set(card.data.tags) == {"ships", "asp", "asp-ere"}
    assert [result.metric_value for result in card.data.eval_results] == [0.75]
    assert all(part in card.text for part in ("Not for sale.", "0.7500", "X, Y, Z"))
    assert not any(part in card.text for part in ("0.2500", "A, B, C"))


def test_a_push_leaves_no_weights_of_the_model_before(hub, tmp_path):
    for seed, size in enumerate(["50GB", "1MB", "50GB"]):
        model, _ = random_model("ner", seed)
        model.push_to_hub("org/ships", max_shard_size=size)
        model.save_pretrained(tmp_path, max_shard_size=size)
        for name in ("org/ships", tmp_path):
            assert load(name)[0].heads.markers.weight.equal(model.heads.markers.weight)
    assert [name for name in hub.repositories["org/ships"] if "safetensors" in name] == ["model.safetensors"]


def test_the_verifier_and_the_files_of_an_endpoint_are_pushed(hub, tmp_path):
    names = ["verifier/config.json", "verifier/model.safetensors", "verifier/tokenizer.json", "handler.py"]
    names.append("verifier.safetensors")
    (tmp_path / "verifier").mkdir()
    for name in (*names, "requirements.txt", "verifier/training_args.bin"):
        (tmp_path / name).write_text("{}")
    random_model("ner")[0].save_pretrained(tmp_path, push_to_hub=True, repo_id="org/ships")
    assert {*names, "requirements.txt"} <= hub.repositories["org/ships"].keys()
    assert "verifier/training_args.bin" not in hub.repositories["org/ships"]


def test_a_copy_of_a_pushed_adapter_is_itself_and_names_its_base(hub, backbone):
    hub.repositories["org/base"] = {file.name: file.read_bytes() for file in backbone.iterdir()}
    model, _ = prepare_model("org/base", DOCUMENTS["ner"], lora=True)
    model.push_to_hub("org/first")
    hub.repositories["org/copy"] = dict(hub.repositories["org/first"])
    random_model("coref")[0].push_to_hub("org/first")
    assert AutoModel.from_pretrained("org/copy").heads.markers.weight.equal(model.heads.markers.weight)
    assert not [name for name in hub.repositories["org/first"] if "adapter_" in name]
    base = json.loads(hub.repositories["org/copy"]["peft/adapter_config.json"])["base_model_name_or_path"]
    theirs = PeftModel.from_pretrained(AutoModel.from_pretrained(base), "org/copy", subfolder="peft").state_dict()
    ours = {key: weight for key, weight in model.backbone.state_dict().items() if "lora_A" in key}
    assert [weight.equal(theirs[f"base_model.model.{key}"]) for key, weight in ours.items()] == [True] * 36


def test_a_server_error_is_not_taken_for_a_missing_file(hub):
    random_model("ner")[0].push_to_hub("org/ships")
    hub.failing = {"processor_config.json"}
    with pytest.raises(OSError, match="connect"):
        load("org/ships")


def test_a_base_model_that_cannot_be_fetched_is_named(hub):
    with pytest.raises(OSError, match="base model google/flan-t5-small"):
        load("ner", local_files_only=True)
