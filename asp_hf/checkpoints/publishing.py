"""Upload a model's folder to the Hub, and nothing that may hold a secret, a pickle or a local path."""

import shutil
from fnmatch import fnmatchcase
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.constants import REPOCARD_NAME
from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME, CONFIG_NAME

from .. import modeling, processing
from ..modeling import verifier
from ..modeling.adapters import PEFT_FOLDER, find_file
from ..modeling.configuration_asp import ASPConfig
from .card_edits import Edits, read_edits, renewed_card
from .endpoint import endpoint_files

PEFT_FILES = (ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME)
_LICENCES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "NOTICE")
_WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors", "heads.safetensors", "model.safetensors.index.json")
_MODEL = (*_WEIGHTS, CONFIG_NAME, "generation_config.json", "processor_config.json", "tokenizer*.json", "*.model")
_VERIFIER = [verifier.FILE, *(f"{verifier.FOLDER}/{name}" for name in _MODEL)]
_CODE = [f"{module.name}.py" for module in iter_modules([*modeling.__path__, *processing.__path__])]
# Listing what is safe keeps out whatever else a run leaves in its folder, such as its arguments with the token in them.
_PUSHED = (*_MODEL, *_VERIFIER, *_CODE, *_LICENCES, "handler.py", "requirements.txt")
# If these stayed in a repository from an earlier model, they would be loaded in place of the new one's.
_REPLACED = (*_WEIGHTS, *_VERIFIER, *PEFT_FILES, *(f"{PEFT_FOLDER}/{name}" for name in PEFT_FILES))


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


def copy_licences(source: str, folder: Path) -> None:
    for name in _LICENCES:
        if path := find_file(source, name):
            shutil.copyfile(path, folder / name)


def upload(folder: Path, repository: str, token: str | bool | None = None, **options: Any) -> Any:
    """The options are those of `HfApi.create_commit`."""
    api, revision = HfApi(token=token), options.get("revision")
    if revision and not options.get("create_pr") and not revision.startswith("refs/pr"):
        api.create_branch(repository, branch=revision, exist_ok=True)
    published = set(api.list_repo_files(repository, revision=revision))
    card = renewed_card(
        ASPConfig.from_pretrained(folder),
        repository,
        with_code=(folder / "modeling_asp.py").exists(),
        replaced=_published_edits(api, repository, revision, published),
        brought=read_edits(folder),
    )
    files: dict[str, Any] = _files_to_push(folder) | {REPOCARD_NAME: str(card).encode()}
    if "modeling_asp.py" in files:
        files = {name: content for name, content in endpoint_files().items() if name not in published} | files
    for name in published.intersection(_LICENCES):  # Like its card, the repository's licence is the owner's to change.
        files.pop(name, None)
    stale = [name for name in published - files.keys() if any(fnmatchcase(name, pattern) for pattern in _REPLACED)]
    operations: list[Any] = [
        *map(CommitOperationAdd, files, files.values()),
        *map(CommitOperationDelete, sorted(stale)),
    ]
    options["commit_message"] = options.get("commit_message") or "Upload model"
    return api.create_commit(repository, operations, **options)


def _files_to_push(folder: Path) -> dict[str, Path]:
    """By their names in the repository."""
    files = {file.relative_to(folder).as_posix(): file for pattern in _PUSHED for file in folder.glob(pattern)}
    # At the top of a repository, PEFT's config would make `AutoModel` load the base model, without the heads.
    return files | {f"{PEFT_FOLDER}/{name}": folder / name for name in PEFT_FILES if (folder / name).exists()}


def _published_edits(api: HfApi, repository: str, revision: str | None, published: set[str]) -> Edits:
    """A failed download stops the push, since going on would erase the card. So the cache is an empty one."""
    with TemporaryDirectory() as folder:
        for name in published & {REPOCARD_NAME, CONFIG_NAME}:
            path = api.hf_hub_download(repository, name, revision=revision, cache_dir=Path(folder, "cache"))
            shutil.copyfile(str(path), Path(folder, name))
        return read_edits(folder)
