"""Convert checkpoints of the authors' code (lyutyuh/ASP), holding one shard in memory at a time."""

import json
import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoTokenizer, T5Config
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_INDEX_NAME

from ..modeling.configuration_asp import ASPConfig
from ..processing.document import DataError
from ..processing.processing_asp import ASPProcessor
from .card import model_card
from .model import ASPForStructuredPrediction, save_code
from .original_heads import convert_heads

TOKENIZER = "google-t5/t5-small"  # The authors use this vocabulary with every backbone.
_EMBEDDINGS = ("t5.shared.weight", "t5.encoder.embed_tokens.weight", "t5.decoder.embed_tokens.weight")
_SPEAKER_MARKS = ["<speaker>", "</speaker>"]
_PROCESSING: dict[str, dict[str, Any]] = {
    "ner": {"prefix": "named entity recognition:", "window": 2048},
    "ere": {"prefix": "relation extraction:", "window": 512},
    "coref": {"prefix": "coreference resolution:", "window": 4096, "copy_prefix": True, "speakers": True},
}
_RELEASED_LABELS = {
    ("ner", "entity"): ["ORG", "LOC", "MISC", "PER"],
    ("ere", "entity"): ["Loc", "Org", "Peop", "Other"],
    ("ere", "relation"): ["Work_For", "Kill", "OrgBased_In", "Live_In", "Located_In"],
}


def import_checkpoint(
    checkpoint: str, folder: Path, title: str, *, backbone: str | None = None, context: int = 0, **labels: Any
) -> None:
    """Fill `folder` with a self-contained model. The `labels` are lists that `ASPConfig` takes."""
    source = Path(checkpoint) if Path(checkpoint).exists() else Path(snapshot_download(checkpoint))
    backbone_config = _backbone_config(source, backbone)
    files, original = _convert_backbone(_shards(source), folder)
    try:
        markers = original["markers"]
        backbone_config.vocab_size = int(original["vocabulary"])
        config = _config(original, backbone_config, labels)
        heads = convert_heads(original, markers, config)
    except KeyError as error:
        raise DataError(f"{checkpoint} is damaged, or not the authors' kind of checkpoint: it lacks {error}") from None
    config.dtype = markers.dtype
    files |= _save_shard(heads, folder / "heads.safetensors")
    with torch.device("meta"):
        model = ASPForStructuredPrediction(config)
    if missing := {key for key in model.state_dict() if "embed_tokens" not in key} - files.keys():
        raise DataError(f"{checkpoint} is damaged, or of another backbone: it lacks {min(missing)}")
    (folder / SAFE_WEIGHTS_INDEX_NAME).write_text(json.dumps({"metadata": {}, "weight_map": files}, indent=2))
    save_code(folder, config)
    config.save_pretrained(folder)
    _processor(config, context).save_pretrained(str(folder))
    model_card(config, title).save(folder)


def _backbone_config(source: Path, backbone: str | None) -> T5Config:
    if source.is_file() and not backbone:
        raise DataError(f"{source} has no config; name the model that it was trained from with --backbone")
    settings = T5Config.get_config_dict(backbone or str(source / CONFIG_NAME))[0]
    if settings.get("asp_activation", "relu") != "relu":
        raise DataError(f"{source}: heads with the activation {settings['asp_activation']!r} are not supported")
    # Their config may lack a model type, and may name a private folder.
    return T5Config(**{key: value for key, value in settings.items() if key in T5Config.__annotations__})


def _shards(source: Path) -> list[Path]:
    found = (
        [source] if source.is_file() else sorted(source.glob("*.safetensors")) or sorted(source.glob("pytorch*.bin"))
    )
    if not found:
        raise DataError(f"{source} holds no weights")
    return found


def _read_shard(path: Path) -> dict[str, Tensor]:
    try:
        saved: Any = (
            load_file(path) if path.suffix == ".safetensors" else torch.load(path, "cpu", weights_only=True, mmap=True)
        )
    except (pickle.UnpicklingError, RuntimeError, SafetensorError):
        raise DataError(f"{path} is damaged, or holds more than tensors and so is not safe to read") from None
    weights = saved.get("model_state_dict", saved) if isinstance(saved, dict) else {}
    if not weights or not all(isinstance(tensor, Tensor) for tensor in weights.values()):
        raise DataError(
            f"{path} holds no weights. Since 2024 the authors' code keeps only the optimiser in such a file; "
            "import the folder that it saved beside it"
        )
    return {key.removeprefix("model."): tensor for key, tensor in weights.items()}


def _convert_backbone(shards: Sequence[Path], folder: Path) -> tuple[dict[str, str], dict[str, Tensor]]:
    """The file that each of the backbone's tensors went to, and what the heads are made from."""
    files: dict[str, str] = {}
    kept: dict[str, Tensor] = {}
    for number, path in enumerate(shards, start=1):
        shard = {}
        for key, tensor in _read_shard(path).items():
            if key in _EMBEDDINGS and "markers" not in kept:
                # The two markers are the last tokens that the authors added.
                kept |= {"markers": tensor[-2:].clone(), "vocabulary": torch.tensor(len(tensor))}
                shard["backbone.shared.weight"] = tensor
            elif not key.startswith("t5."):
                kept[key] = tensor.float().clone()
            elif key not in _EMBEDDINGS:
                shard[f"backbone.{key.removeprefix('t5.')}"] = tensor
        files |= _save_shard(shard, folder / f"model-{number:05d}-of-{len(shards):05d}.safetensors")
    return files, kept


def _save_shard(tensors: dict[str, Tensor], path: Path) -> dict[str, str]:
    if tensors:
        save_file(tensors, path, metadata={"format": "pt"})
    return dict.fromkeys(tensors, path.name)


def _config(original: Mapping[str, Tensor], backbone: T5Config, labels: Mapping[str, Any]) -> ASPConfig:
    has_links = any(key.startswith("rr_scorer") for key in original)
    task = "coref" if "emb_rr_distance.weight" in original else "ere" if has_links else "ner"
    types = 0 if task == "coref" else len(original["lr_scorer.3.bias"])
    relations = len(original["rr_scorer.3.bias"]) // 2 if task == "ere" else 0
    return ASPConfig(
        backbone_config=backbone,
        architectures=[ASPForStructuredPrediction.__name__],
        task=task,
        entity_labels=_names(labels.get("entity_labels"), types, task, "entity"),
        relation_labels=_names(labels.get("relation_labels"), relations, task, "relation"),
        symmetric_relations=list(labels.get("symmetric_relations", ())),
        head_size=len(original["lr_scorer.0.bias"]),
        pointer_features=False,
        normalize_states=False,
        exclusive_relations=True,
        draft_head=False,
        reach=20 if task == "coref" else 1,
        passage_reach=0 if task == "ere" else None,
        recent_candidates=2048,  # More mentions than one of their segments holds.
        retrieved_candidates=0,
    )


def _names(given: Sequence[str] | None, count: int, task: str, kind: str) -> list[str]:
    if given is not None and len(given) != count:
        raise DataError(f"the checkpoint has {count} {kind} labels, but {len(given)} names were given")
    if given is not None or not count:
        return list(given or ())
    likely = _RELEASED_LABELS[task, kind]
    hint = f"; the authors' data files suggest --{kind}-labels {' '.join(likely)}" if len(likely) == count else ""
    raise DataError(f"the checkpoint stores no names: give its {count} {kind} labels in the order of training{hint}")


def _processor(config: ASPConfig, context: int) -> ASPProcessor:
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)
    if config.task == "coref":
        tokenizer.add_tokens(_SPEAKER_MARKS)
    labels = {name: getattr(config, name) for name in ("entity_labels", "relation_labels", "symmetric_relations")}
    settings: dict[str, Any] = {
        "context": context,
        "speaker_marks": _SPEAKER_MARKS,
        "spelling": "original",
        "trim_possessives": False,
        "singletons": config.task != "coref",  # Their scorer drops them, as OntoNotes marks none.
    } | _PROCESSING[config.task]
    return ASPProcessor(tokenizer, config.task, **labels, **settings)
