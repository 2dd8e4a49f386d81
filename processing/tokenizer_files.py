"""Load a processor's tokenizer. Left to itself, the library makes an empty one where the vocabulary is missing."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import cached_file

_ACCESS = ("cache_dir", "force_download", "local_files_only", "proxies", "token", "revision", "subfolder")

# A processor may be loaded without its model's config, which has the same check.
if [*map(int, transformers.__version__.split(".")[:2])] < [5, 27]:
    raise ImportError(f"An ASP processor needs transformers>=5.27, not {transformers.__version__}.")


def load_tokenizer(name: str, stored: Mapping[str, Any], options: Mapping[str, Any]) -> PreTrainedTokenizerBase:
    """The tokenizer beside the `stored` settings. A compact adapter leaves it, like its backbone, to its base model."""
    access = {key: options[key] for key in _ACCESS if options.get(key) is not None}
    if stored.get("base_model"):
        access |= {"revision": stored.get("base_revision") or "main", "subfolder": ""}
        return AutoTokenizer.from_pretrained(stored["base_model"], **access)
    for file in ("tokenizer_config.json", "tokenizer.json"):
        _check_whole(name, file, access)
    return AutoTokenizer.from_pretrained(name, trust_remote_code=options.get("trust_remote_code"), **access)


def _check_whole(name: str, file: str, access: Mapping[str, Any]) -> None:
    if Path(name).is_dir() and not Path(name, access.get("subfolder", ""), file).is_file():
        raise ValueError(f"{name} is damaged: it lacks {file}.")
    try:
        json.loads(Path(str(cached_file(name, file, **access))).read_bytes())
    except ValueError as error:
        raise ValueError(f"{Path(name, file)} is damaged: {error}") from None
