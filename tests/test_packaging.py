"""The package as it is installed, away from the checkout."""

import os
import subprocess
import sys
import tomllib

import pytest
from corpora import ROOT

from asp_hf.checkpoints.catalogue import CATALOGUE

FIRST_USE = """
import asp_hf
from transformers import pipeline
print(asp_hf.__file__)
print(pipeline("asp-ner")("Ana moved to Oslo.")[1]["entity_group"])
print(pipeline("asp-ere")("Marta Olsen works for Siemens in Munich.")["relations"][0]["type"])
print(pipeline("asp-coref")("The mill shut. It reopened.")["clusters"][0][1]["word"])
print(pipeline("asp-extract")("She takes aspirin.", labels=["drug"])["entities"][0]["word"])
"""
EVERY_NAME = """
import asp_hf
from asp_hf.checkpoints.catalogue import CATALOGUE
for name in CATALOGUE:
    print(asp_hf.pipeline(name).task)
"""
USERS_OF_LIBRARIES = [
    "checkpoints/test_pushing.py",
    "checkpoints/test_released.py",
    "formats/test_formats_datasets.py",
    "graph/test_graph.py",
    "metrics/test_metrics.py",
    "render/test_render_graph.py",
    "render/test_render_terminal.py",
    "training/test_trainer.py",
]


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_predicts(source, tmp_path):
    def python(*arguments, **variables):
        command = [sys.executable, *map(str, arguments)]
        run = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return run.stdout

    if source == "wheel":
        python("-m", "build", "--outdir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    python("-m", "pip", "install", "--no-deps", "--target", "site", package)
    location, *found = python("-c", FIRST_USE, PYTHONPATH="site").split()
    assert location.startswith(str(tmp_path))
    assert found == ["LOC", "Work_For", "It", "aspirin"]
    if source == "wheel":
        assert package.stat().st_size < 90e6
        assert {path.parent.name for path in tmp_path.glob("site/asp_hf/pretrained/*/model.safetensors")} == {
            *CATALOGUE
        }
    else:  # The large models download 3 GB.
        assert python("-c", EVERY_NAME, PYTHONPATH="site").split() == [model.task for model in CATALOGUE.values()]


@pytest.mark.slow
def test_the_lowest_versions_that_are_declared_work(tmp_path):
    """They come first on the path, before the installed ones. torch, which is too large for that, is pinned in CI."""
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    floors = [each.replace(">=", "==") for each in dependencies if ">=" in each and not each.startswith("torch")]
    install = ["pip", "install", "--no-deps", "--no-compile", "--target", tmp_path]
    subprocess.run([sys.executable, "-m", *install, *floors], check=True)
    variables = {"PYTHONPATH": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # Those of the installed versions.
    tests = ["pytest", "-p", "xdist", "-n0", "-q", *(f"tests/{name}" for name in USERS_OF_LIBRARIES)]
    subprocess.run([sys.executable, "-m", *tests], cwd=ROOT, env=os.environ | variables, check=True)
