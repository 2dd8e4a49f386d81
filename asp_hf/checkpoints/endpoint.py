"""The two files with which Hugging Face Inference Endpoints serve a repository that has its own code."""

from importlib.resources import files
from pathlib import Path

_REQUIREMENTS = """\
# No versions here: the Endpoints' own server may not start with newer ones. handler.py installs those apart from it.
pip>=22.3
torch
transformers
"""


def endpoint_files() -> dict[str, bytes]:
    handler = files(__package__).joinpath("handler.py").read_bytes()
    return {"handler.py": handler, "requirements.txt": _REQUIREMENTS.encode()}


def write_endpoint_files(folder: Path) -> None:
    """Those that the folder has already stay, since a user may have changed them."""
    for name, content in endpoint_files().items():
        if not (folder / name).exists():
            (folder / name).write_bytes(content)
