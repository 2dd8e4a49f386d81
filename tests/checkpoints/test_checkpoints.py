"""Stored models: PEFT's layout, settings at load time, and folders whose parts do not belong together."""

import json
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest
import torch
from huggingface_hub import ModelCard
from peft import PeftModel
from tiny import DOCUMENTS, QUICK, TEXTS, random_model
from transformers import AutoModel, AutoModelForSeq2SeqLM, pipeline

import asp_hf
from asp_hf import load, load_adapters, predict, prepare_model, train
from asp_hf.checkpoints.folders import new_folder
from asp_hf.formats import write_documents


@pytest.fixture(scope="module")
def stored(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    for task in ("ner", "ere", "coref"):
        random_model(task)[0].save_pretrained(folder / task)
    for task in ("ner", "ere"):
        settings = {"lora": True, "decoder_layers": 1, "max_steps": 5, "eval_steps": 5, **QUICK}
        train(backbone, DOCUMENTS[task], DOCUMENTS[task], output=folder / f"{task}-adapter", **settings)
    return folder


@pytest.fixture
def copy(stored, tmp_path):
    return lambda name: shutil.copytree(stored / name, tmp_path / "model")


def refusal(command, folder):
    status, output, error = command("predict", folder, "--text", "Oslo")
    assert (status, output, error.count("\n")) == (1, "", 1), error
    return error


def test_peft_gives_the_backbone_that_we_use(stored, backbone):
    theirs = PeftModel.from_pretrained(AutoModel.from_pretrained(backbone), stored / "ner-adapter")
    ours, plain = load(stored / "ner-adapter")[0].backbone.state_dict(), AutoModel.from_pretrained(backbone)
    merged = theirs.merge_and_unload().state_dict()
    torch.testing.assert_close({key: merged[key] for key in ours}, dict(ours))
    assert not all(torch.equal(ours[key], plain.state_dict()[key]) for key in ours)


def test_a_compact_export_is_a_peft_adapter_of_a_pinned_base(command, tmp_path):
    assert command("export", "ner", tmp_path / "compact", "--compact")[0] == 0
    settings = json.loads((tmp_path / "compact" / "adapter_config.json").read_text())
    assert settings["base_model_name_or_path"] == "google/flan-t5-small"
    assert re.fullmatch("[0-9a-f]{40}", settings["revision"])
    base = AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-small", revision=settings["revision"])
    merged = PeftModel.from_pretrained(base, tmp_path / "compact").merge_and_unload().state_dict()
    ours = load(tmp_path / "compact")[0].backbone.state_dict()
    torch.testing.assert_close({key: merged[key] for key in ours}, dict(ours))
    card = ModelCard.load(tmp_path / "compact" / "README.md")
    assert (card.data.base_model, card.data["base_model_relation"]) == ("google/flan-t5-small", "adapter")


def test_a_new_adapter_pins_its_base_and_keeps_the_terms_of_its_source():
    pinned = asp_hf.ASPConfig.from_pretrained(asp_hf.checkpoints.catalogue.locate("ner")).base_revision
    assert prepare_model("google/flan-t5-small", DOCUMENTS["ner"], lora=True)[0].config.base_revision == pinned
    assert "Reuters" in prepare_model("ner", DOCUMENTS["ner"], lora=True)[0].config.provenance["terms"]


def test_a_whole_model_saved_over_an_adapter_leaves_none_of_it(copy):
    folder = copy("ner-adapter")
    model, _ = load(folder)
    model.save_pretrained(folder)
    assert not list(folder.glob("adapter_*"))
    torch.testing.assert_close(AutoModel.from_pretrained(folder).state_dict(), model.state_dict())


def test_an_export_carries_the_terms_of_its_source(copy, command, tmp_path):
    assert command("export", "ner", tmp_path / "bundled")[0] == 0
    assert "research agreement" in (tmp_path / "bundled" / "README.md").read_text()
    folder = copy("ner-adapter")
    assert command("export", folder, tmp_path / "plain")[0] == 0
    with (folder / "README.md").open("a") as card:
        card.write("\nNot for sale.\n")
    assert command("export", folder, tmp_path / "own")[0] == 0
    assert "Not for sale." in (tmp_path / "own" / "README.md").read_text()
    assert (tmp_path / "plain" / "README.md").read_text().count("transformers>=5.27") == 1


@pytest.mark.parametrize(
    "opening", [load, lambda *a, **k: (model := AutoModel.from_pretrained(*a, **k), model.processor)]
)
def test_any_setting_can_be_replaced_when_loading(stored, opening):
    model, processor = opening(stored / "coref", pool_antecedents=True, window=9)
    assert (model.config.pool_antecedents, processor.window) == (True, 9)
    (document,) = predict(*opening(stored / "ner", entity_labels=["X", "Y", "Z"]), TEXTS[:1])
    assert {"X", "Y", "Z"} >= {span.type for span in document.entities} != set()


@pytest.mark.parametrize("kind", ["ner", "ner-adapter"])
@pytest.mark.parametrize("damage", ["missing", "truncated"])
@pytest.mark.parametrize(
    "file", ["config.json", "processor_config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
)
def test_a_damaged_file_is_named_in_one_line(copy, command, kind, damage, file):
    path = copy(kind) / file
    path.unlink() if damage == "missing" else path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert file in refusal(command, path.parent)


@pytest.mark.parametrize("size", [None, 0, 2000])
def test_damaged_matrices_of_an_adapter_are_named(copy, command, size):
    path = copy("ner-adapter") / "adapter_model.safetensors"
    path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    assert path.name in refusal(command, path.parent)


@pytest.mark.parametrize(
    ("own", "other", "file"),
    [
        ("ner", "coref", "processor_config.json"),
        ("ner", "ner-adapter", "processor_config.json"),  # The same task, with other labels.
        ("ner", "ere", "model.safetensors"),
        ("ere", "ner", "model.safetensors"),
        ("ner-adapter", "ere-adapter", "model.safetensors"),
        ("ner-adapter", "ner", "model.safetensors"),
    ],
)
def test_a_file_of_another_model_is_named(copy, stored, command, own, other, file):
    folder = copy(own)
    shutil.copy(stored / other / file, folder)
    assert file in refusal(command, folder)
    for opening in (asp_hf.pipeline, *[load_adapters] * own.endswith("adapter")):
        with pytest.raises(ValueError, match=file) as error:
            opening(folder)
        assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", ["ner", "ner-adapter"])
def test_load_takes_the_hubs_options(stored, name):
    assert list(predict(*load(stored, subfolder=name), TEXTS)) == list(predict(*load(stored / name), TEXTS))


def test_a_processor_of_another_model_is_refused(stored):
    (model, _), (_, other) = load(stored / "ner"), load(stored / "ner-adapter")
    with pytest.raises(ValueError, match="entity_labels"):
        pipeline("asp-ner", model=model, processor=other)
    with pytest.raises(ValueError, match="entity_labels"):
        asp_hf.ASPTrainer(model, processing_class=other)


@pytest.mark.parametrize("verb", ["export", "train"])
@pytest.mark.parametrize("limit", [1_000_000, 3_500_000, 6_000_000])
def test_a_full_disk_is_one_line(stored, backbone, command, tmp_path, verb, limit):
    """The limits stop the tokenizer, the weights and the optimiser."""
    write_documents(DOCUMENTS["ner"], tmp_path / "data.jsonl")
    training = ["--model", backbone, "--train", tmp_path / "data.jsonl", "--max-steps", 1, "--output"]
    arguments = training if verb == "train" else [stored / "ner"]
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit if verb == "train" else limit // 2, limits[1]))
    try:
        status, _, error = command(verb, *arguments, tmp_path / "output")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert status == 1
    assert re.search(r"error: cannot write the model to \S+output\S*; the disk may be full\n", error)
    assert not (tmp_path / "output" / "model.safetensors").exists()


def test_remote_code_says_which_transformers_it_needs(stored, tmp_path):
    code = """
import sys, transformers
for name in ("AutoModel", "AutoProcessor"):
    opening = getattr(transformers, name).from_pretrained
    sys.modules["transformers"].__version__ = "5.17.0"
    try:
        opening(sys.argv[1], trust_remote_code=True)
    except ImportError as error:
        print(error)
"""
    environment = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    run = subprocess.run([sys.executable, "-c", code, stored / "ner"], env=environment, capture_output=True, text=True)
    assert run.stdout.count("needs transformers>=5.27, not 5.17.0") == 2, run.stderr


def test_an_empty_folder_is_filled_where_none_can_be_renamed_onto(tmp_path, monkeypatch):
    def replace_as_on_windows(path, target):
        assert not target.exists()
        path.rename(target)

    monkeypatch.setattr(type(tmp_path), "replace", replace_as_on_windows)
    with new_folder(tmp_path) as draft:
        (draft / "config.json").touch()
    assert [file.name for file in tmp_path.iterdir()] == ["config.json"]
