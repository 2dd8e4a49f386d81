"""Saved folders and pushed repositories, with and without the package."""

import ast
import json
import sys

import pytest
import torch
from corpora import ROOT
from huggingface_hub import ModelCard
from processes import python
from safetensors.torch import load_file, save_file
from stand_in_hub import stand_in_hub
from tiny import DOCUMENTS, QUICK, TEXTS, random_model
from transformers import AutoModel, AutoProcessor, pipeline

from asp_hf import ASPForStructuredPrediction, ASPProcessor, load, predict, train
from asp_hf.checkpoints.publishing import PEFT_FILES

WITHOUT_THE_PACKAGE = """
import json, sys
sys.modules["asp_hf"] = None  # Importing it now fails.
from transformers import AutoModel, AutoProcessor, pipeline

name, text, copy = sys.argv[1:]
model = AutoModel.from_pretrained(name, trust_remote_code=True)
processor = AutoProcessor.from_pretrained(name, trust_remote_code=True)
inputs = processor([text], return_tensors="pt")
(document,) = processor.batch_decode(model.generate(**inputs), inputs)
find = pipeline(model=name, trust_remote_code=True)
find.save_pretrained(copy)
print(json.dumps([type(model).__module__, document.to_dict(), find(text)]))
"""
PUSHING = """
import sys
from transformers import AutoModel, pipeline
from asp_hf.cli import main
import asp_hf

whole, adapter, export = sys.argv[1:]
AutoModel.from_pretrained(whole).push_to_hub("org/asp-t0-3b-coref")
pipeline("asp-coref", model=whole).push_to_hub("org/pipeline")
assert main(["export", adapter, export, "--push", "org/merged"]) == 0

ships = [{"text": "Fram", "entities": [{"start": 0, "end": 4, "type": "SHIP"}]}]
model, _ = asp_hf.prepare_model("org/merged", ships, lora=True)
model.push_to_hub("org/adapter")
assert pipeline("asp-ner", model="org/adapter").model.config.entity_labels == ["SHIP"]
assert AutoModel.from_pretrained("org/adapter").config.entity_labels == ["SHIP"]
assert not any(name.startswith("transformers_modules.") for name in sys.modules)
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    random_model("coref")[0].save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def adapter(backbone, tmp_path_factory):
    folder, documents = tmp_path_factory.mktemp("adapter"), DOCUMENTS["ere"]
    train(backbone, documents, documents, output=folder, lora=True, max_steps=30, eval_steps=30, **QUICK)
    return folder


def check_without_the_package(name, whole, home, **variables):
    output = python(WITHOUT_THE_PACKAGE, name, TEXTS[0], home / "copy", home=home, **variables)
    module, document, result = json.loads(output.splitlines()[-1])  # DeepSpeed, if installed, prints first.
    (expected,) = predict(*load(whole), [TEXTS[0]])
    assert module.startswith("transformers_modules.")
    assert type(expected).from_dict(document) == expected
    assert [len(cluster) for cluster in result["clusters"]] == [len(cluster) for cluster in expected.clusters] != []
    assert {file.name for file in (home / "copy").iterdir()} == {file.name for file in whole.iterdir()} - {"README.md"}


def test_a_saved_folder_loads_offline_without_the_package(whole, tmp_path):
    check_without_the_package(whole, whole, tmp_path, HF_HUB_OFFLINE="1")


def test_pushed_models_load_by_name(whole, adapter, tmp_path):
    with stand_in_hub() as hub:
        variables = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_stand_in", "HF_HUB_DISABLE_XET": "1"}
        python(PUSHING, whole, adapter, tmp_path / "export", home=tmp_path, **variables)
        check_without_the_package("org/asp-t0-3b-coref", whole, tmp_path, **variables)
    for name, files in hub.repositories.items():
        added = {f"peft/{file}" for file in PEFT_FILES if name == "org/adapter"}
        assert files.keys() - {"handler.py", "requirements.txt"} == {file.name for file in whole.iterdir()} | added
        assert ModelCard(files["README.md"].decode()).data.pipeline_tag == "other"
        assert f'model="{name}"' in files["README.md"].decode()


def test_with_the_package_no_remote_code_runs(whole, tmp_path):
    load(whole)[0].save_pretrained(tmp_path)
    for file in tmp_path.glob("*.py"):
        file.write_text("raise SystemExit")
    assert type(AutoModel.from_pretrained(tmp_path)) is ASPForStructuredPrediction
    assert type(AutoProcessor.from_pretrained(tmp_path)) is ASPProcessor
    assert pipeline("asp-coref", model=tmp_path)(TEXTS[0]) == pipeline(model=tmp_path)(TEXTS[0])


def test_an_export_is_merged_has_its_scores_and_leaks_no_path(adapter, tmp_path, command):
    assert command("export", adapter, tmp_path / "model")[0] == 0
    exported = tmp_path / "model"
    results = {
        result.metric_type: result.metric_value for result in ModelCard.load(exported / "README.md").data.eval_results
    }
    _, scores, _ = command("evaluate", exported, write(tmp_path, DOCUMENTS["ere"]))
    assert results["entity_f1"] == json.loads(scores)["entity_f1"] > 0
    assert json.loads((exported / "config.json").read_text())["base_model"] is None
    for file in exported.iterdir():
        assert str(tmp_path.parent).encode() not in file.read_bytes()
        assert str(ROOT).encode() not in file.read_bytes()
    status, _, error = command("export", adapter, exported)
    assert status == 1
    assert "not empty" in error


def write(folder, documents):
    (folder / "gold.jsonl").write_text("".join(json.dumps(document.to_dict()) + "\n" for document in documents))
    return folder / "gold.jsonl"


@pytest.mark.parametrize("kind", ["whole", "adapter"])
def test_a_missing_tensor_is_named(kind, request, tmp_path):
    for file in request.getfixturevalue(kind).iterdir():
        if file.is_file():
            (tmp_path / file.name).write_bytes(file.read_bytes())
    tensors = load_file(request.getfixturevalue(kind) / "model.safetensors")
    del tensors["heads.brackets.types.bias"]
    save_file(tensors, tmp_path / "model.safetensors", metadata={"format": "pt"})
    with pytest.raises(ValueError, match=r"damaged.*heads\.brackets\.types\.bias"):
        AutoModel.from_pretrained(tmp_path)


@pytest.mark.parametrize("file", ["config.json", "processor_config.json"])
def test_a_later_format_is_refused(whole, tmp_path, file):
    load(whole)[0].save_pretrained(tmp_path)
    settings = json.loads((tmp_path / file).read_text())
    (tmp_path / file).write_text(json.dumps(settings | {"format_version": settings["format_version"] + 1}))
    with pytest.raises(ValueError, match="upgrade asp-hf"):
        load(tmp_path)


@pytest.mark.parametrize("device_map", ["auto", {"backbone": "disk", "heads": "cpu"}])
def test_a_device_map_changes_no_result(whole, tmp_path, device_map):
    spread = load(whole, device_map=device_map, offload_folder=tmp_path)
    assert list(predict(*spread, TEXTS[:2])) == list(predict(*load(whole), TEXTS[:2]))


def test_the_heads_stay_in_full_precision(whole):
    model, _ = load(whole, dtype=torch.bfloat16)
    assert (model.backbone.dtype, model.heads.markers.weight.dtype) == (torch.bfloat16, torch.float32)


@pytest.mark.parametrize("folder", ["modeling", "processing"])
def test_the_shipped_code_needs_only_its_siblings_and_what_transformers_brings(folder):
    allowed = sys.stdlib_module_names | {"torch", "transformers", "huggingface_hub", "safetensors", "regex", "numpy"}
    for file in (ROOT / folder).glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert node.level == 1
                assert (file.parent / f"{node.module}.py").exists()
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]
                assert {module.partition(".")[0] for module in modules} <= allowed, file
