"""Write a model whole, or an adapter as small as it can be."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
from huggingface_hub.constants import REPOCARD_NAME
from safetensors.torch import save_file
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME

from ..loading import Name, load, locate
from ..modeling.adapters import read_delta
from ..modeling.card import model_card
from ..modeling.configuration_asp import ASPConfig
from ..processing.document import Document
from ..processing.processing_asp import ASPProcessor
from ..training.draft import fit_draft_head


def export_whole(name: Name, folder: Path, title: str, draft_texts: Sequence[Document] | None = None) -> None:
    model, processor = load(name, device_map="auto" if draft_texts else None)
    if draft_texts is not None:
        fit_draft_head(model, processor, draft_texts)
    model.save_pretrained(folder)
    model_card(model.config, title).save(folder / REPOCARD_NAME)


def export_compact(name: Name, folder: Path) -> None:
    """The form of the bundled models: it needs this package for its code, and its base model for its tokenizer."""
    location = locate(name)
    config = ASPConfig.from_pretrained(location)
    if not config.base_model or Path(config.base_model).is_absolute():
        raise ValueError(f"{name} is not an adapter over a model on the Hub, so it has no compact form")
    delta = {key: tensor.half() for key, tensor in read_delta(location).items()}
    save_file(delta, folder / SAFE_WEIGHTS_NAME, metadata={"format": "pt"})
    _write_settings(config.to_diff_dict(), folder / CONFIG_NAME)
    processor = ASPProcessor.from_pretrained(location).to_dict()
    _write_settings(processor | {"base_model": config.base_model}, folder / PROCESSOR_NAME)


def push(folder: Path, repository: str, private: bool) -> None:
    api = HfApi()
    created = api.create_repo(repository, private=private or None, exist_ok=True)
    api.upload_folder(repo_id=created.repo_id, folder_path=folder)


def _write_settings(settings: dict[str, Any], path: Path) -> None:
    without_code = {key: value for key, value in settings.items() if key not in ("auto_map", "custom_pipelines")}
    path.write_text(json.dumps(without_code, indent=2, sort_keys=True) + "\n", encoding="utf-8")
