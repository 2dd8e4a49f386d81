import pytest
from tiny import random_model


@pytest.fixture(scope="package")
def model(tmp_path_factory):
    random_model("ere")[0].save_pretrained(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
