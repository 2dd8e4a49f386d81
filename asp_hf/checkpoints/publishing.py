"""Upload a model's folder to the Hub, and nothing that may hold a secret, a pickle or a local path."""

from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

# Listing what is safe keeps out whatever else a run leaves in its folder, such as its arguments with the token in them.
_MODEL_FILES = [
    "*.safetensors",
    "*.safetensors.index.json",
    "*.py",
    "README.md",
    "config.json",
    "processor_config.json",
    "tokenizer*.json",
    "*.model",
]


def upload(folder: Path, repository: str, token: str | None = None, **options: Any) -> Any:
    """The options are those of `HfApi.upload_folder`."""
    options |= {"allow_patterns": _MODEL_FILES, "ignore_patterns": "*/*"}
    return HfApi(token=token).upload_folder(repo_id=repository, folder_path=folder, **options)
