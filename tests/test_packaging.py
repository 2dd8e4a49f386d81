"""The package as it is installed, away from the checkout."""

import os
import subprocess
import sys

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
