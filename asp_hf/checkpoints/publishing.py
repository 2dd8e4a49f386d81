"""Upload a model's folder to the Hub, and nothing that may hold a secret, a pickle or a local path."""

import json
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.constants import REPOCARD_NAME
from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME

from .. import modeling, processing
from ..modeling.configuration_asp import ASPConfig
from .card import is_generated, model_card

PEFT_FILES = (ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME)
# Listing what is safe keeps out whatever else a run leaves in its folder, such as its arguments with the token in them.
_MODEL_FILES = (
    "*.safetensors",
    "*.safetensors.index.json",
    REPOCARD_NAME,
    ADAPTER_CONFIG_NAME,
    "config.json",
    "processor_config.json",
    "tokenizer*.json",
    "*.model",
)
_CODE = [f"{module.name}.py" for module in iter_modules([*modeling.__path__, *processing.__path__])]


def check_base_is_shared(config: ASPConfig) -> None:
    if config.base_model and Path(config.base_model).is_absolute():
        raise ValueError("This adapter's base model is a local folder; merge the two with `asp-hf export` first.")


def open_repository(name: str, private: bool | None, token: str | bool | None = None) -> str:
    """Create a repository on the Hub unless it exists, and return its full name."""
    api = HfApi(token=token)
    repository = api.create_repo(name, private=private, exist_ok=True).repo_id
    if private and not api.model_info(repository).private:  # Creating leaves an existing one as it is.
        raise ValueError(f"{repository} exists and is public; make it private on the Hub, or choose another name.")
    return repository


def upload(folder: Path, repository: str, token: str | bool | None = None, **options: Any) -> Any:
    """The options are those of `HfApi.create_commit`."""
    api, revision = HfApi(token=token), options.get("revision")
    files = {file.name: file for pattern in (*_MODEL_FILES, *_CODE) for file in folder.glob(pattern)}
    contents = files | _named_after(repository, folder)
    if revision and not options.get("create_pr") and not revision.startswith("refs/pr"):
        api.create_branch(repository, branch=revision, exist_ok=True)
    stale = {*PEFT_FILES} & {*api.list_repo_files(repository, revision=revision)} - files.keys()
    operations: list[Any] = [
        *map(CommitOperationAdd, contents, contents.values()),
        *map(CommitOperationDelete, sorted(stale)),
    ]
    options["commit_message"] = options.get("commit_message") or "Upload model"
    return api.create_commit(repository, operations, **options)


def _named_after(repository: str, folder: Path) -> dict[str, bytes]:
    """The files that differ on the Hub from those in the folder."""
    config, files = ASPConfig.from_pretrained(folder), {}
    card = folder / REPOCARD_NAME
    if not card.exists() or is_generated(card.read_text(encoding="utf-8"), config):
        files[REPOCARD_NAME] = str(model_card(config, repository, with_code=(folder / "modeling_asp.py").exists()))
    if (folder / ADAPTER_CONFIG_NAME).exists():
        # Given a Hub id, `AutoModel` loads whatever this key names, and would return a bare T5 with no heads. The
        # config and the card still name the base model.
        own = {"base_model_name_or_path": repository, "revision": None}
        files[ADAPTER_CONFIG_NAME] = json.dumps(json.loads((folder / ADAPTER_CONFIG_NAME).read_bytes()) | own, indent=2)
    return {name: text.encode() for name, text in files.items()}
