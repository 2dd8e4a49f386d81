import os
import runpy
import sys

import pytest
from corpora import ROOT

os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests run in parallel; torch reads this when it is imported.


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """The folder of a tiny, untrained T5."""
    from tiny import tiny_backbone, tokenizer

    folder = tmp_path_factory.mktemp("backbone")
    tiny_backbone().save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return folder


@pytest.fixture
def command(capsys):
    """Run `asp-hf` in this process, and return its exit status, output and errors."""
    from asp_hf.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def script(monkeypatch, capsys):
    """Run a script of the project in this process, and return its output."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        capsys.readouterr()
        runpy.run_path(str(ROOT / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture
def read(tmp_path):
    """Save a file and read its documents. `text` goes beside a file of brat annotations."""
    from asp_hf.formats import read_documents

    def read(name, content, text="Ana Lima left Oslo .", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if path.suffix.lower() == ".ann":
            path.with_suffix(".txt").write_bytes(text.encode())
        return list(read_documents(path, **options))

    return read


@pytest.fixture
def graph_of(monkeypatch):
    """`build_graph` with scripted models."""
    from scripted_graphs import scripted_builder

    return scripted_builder(monkeypatch)
