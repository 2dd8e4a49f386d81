"""Serves this model on Hugging Face Inference Endpoints, as `{"inputs": ..., "parameters": {...}}`.

The model needs transformers 5. The Endpoints' own server may be built on transformers 4, and then fails to start if
requirements.txt upgrades it. So the model runs in a second process, with newer libraries of its own if it needs them.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from importlib.metadata import version
from typing import Any

NEEDS = {"torch": ((2, 13), 3), "transformers": ((5, 27), 6)}  # The least version, and the major one to stay below.


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        self._lock = threading.Lock()
        command = [_python(), "-P", __file__, str(path or ".")]  # -P: the model's files must not hide Python's own.
        self._worker: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._receive()  # It answers once the model is loaded.

    def __call__(self, data: dict[str, Any]) -> Any:
        with self._lock:
            print(json.dumps([data["inputs"], data.get("parameters") or {}]), file=self._worker.stdin, flush=True)
            return self._receive()

    def _receive(self) -> Any:
        if not (line := self._worker.stdout.readline()):
            raise RuntimeError("The model's process has stopped; the log says why.")
        answer = json.loads(line)
        if "error" in answer:
            raise ValueError(answer["error"])
        return answer["result"]


def _python() -> str:
    """This Python if its libraries are new enough, or else that of a new environment."""
    found = {name: tuple(map(int, version(name).split(".")[:2])) for name in NEEDS}
    if all(least <= found[name] < (below,) for name, (least, below) in NEEDS.items()):
        return sys.executable
    needs = [f"{name}>={major}.{minor},<{below}" for name, ((major, minor), below) in NEEDS.items()]
    folder = tempfile.mkdtemp(prefix="asp-")
    python = f"{folder}/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "--no-cache-dir", *needs], check=True)
    return python


def _work(path: str) -> None:
    """Answer each line of standard input with a line. Whatever the libraries print goes to the log."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    from transformers import pipeline

    find = pipeline(model=path, trust_remote_code=True)
    print(json.dumps({"result": None}), file=answers, flush=True)
    for line in sys.stdin:
        inputs, parameters = json.loads(line)
        try:
            answer = {"result": find(inputs, **parameters)}
        except Exception as error:  # One bad request must not end the service.
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _work(sys.argv[1])
