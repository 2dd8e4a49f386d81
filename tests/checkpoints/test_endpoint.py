import runpy
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tiny import TEXTS, random_model

import asp_hf
from asp_hf.checkpoints import handler
from asp_hf.checkpoints.endpoint import write_endpoint_files


def test_an_export_is_served_by_its_handler(command, tmp_path, monkeypatch):
    random_model("ere")[0].save_pretrained(tmp_path / "model")
    assert command("export", tmp_path / "model", tmp_path / "export")[0] == 0
    (tmp_path / "asp_hf.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "modules"))
    serve = runpy.run_path(str(tmp_path / "export" / "handler.py"))["EndpointHandler"](str(tmp_path / "export"))
    find = asp_hf.pipeline(tmp_path / "model")
    with pytest.raises(ValueError, match="no option colour"):
        serve({"inputs": "Ana", "parameters": {"colour": 1}})
    assert serve({"inputs": TEXTS, "parameters": {"threshold": 0.6}}) == find(TEXTS, threshold=0.6) != find(TEXTS)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(serve, [{"inputs": text} for text in TEXTS])) == [find(text) for text in TEXTS]


def test_old_libraries_are_left_alone_and_new_ones_installed_apart(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(handler, "version", {"torch": "2.5.1+cu124", "transformers": "4.51.3"}.get)
    monkeypatch.setattr(handler.tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(handler.subprocess, "run", lambda command, check: commands.append(command))
    python = handler._python()
    assert python.startswith(str(tmp_path))
    assert commands[-1][:6] == [sys.executable, "-m", "pip", "--python", python, "install"]
    assert commands[-1][-1].startswith("transformers>=5.")


def test_a_handler_that_the_user_changed_stays(tmp_path):
    (tmp_path / "handler.py").write_text("mine")
    write_endpoint_files(tmp_path)
    assert (tmp_path / "handler.py").read_text() == "mine"
    assert "transformers" in (tmp_path / "requirements.txt").read_text().splitlines()
