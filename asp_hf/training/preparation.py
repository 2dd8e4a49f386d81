"""Make a model and a processor that fit some training data."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import AutoTokenizer

from ..layers import find_layers, learnt_part
from ..loading import Name, is_asp_model, locate
from ..modeling.configuration_asp import ASPConfig
from ..modeling.modeling_asp import ASPForStructuredPrediction
from ..processing.document import DataError, Document
from ..processing.processing_asp import ASPProcessor
from .data import Data, as_documents, find_labels, find_limits, find_usual_labels, has_exclusive_relations, infer_task
from .starting_point import StartingPoint

_NOT_SETTINGS = {
    "tokenizer",
    "backbone_config",
    "base_model",
    "lora_scale",
    "provenance",
    "format_version",
    "is_encoder_decoder",
}
MODEL_SETTINGS = set(ASPConfig.__annotations__) - _NOT_SETTINGS
PROCESSOR_SETTINGS = set(inspect.signature(ASPProcessor).parameters) - _NOT_SETTINGS
_HEAD_SETTINGS = ("head_size", "pointer_features", "normalize_states")


def prepare_model(
    model: Name,
    data: Data,
    *,
    task: str | None = None,
    lora: bool = False,
    lora_rank: int | None = None,
    keep_labels: bool = False,
    rename_labels: Mapping[str, str] | None = None,
    decoder_layers: int | None = None,
    dtype: str | torch.dtype = "float32",
    **settings: Any,
) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model to train on `data`, with the labels found there and constraints that admit all its spans and links.

    Args:
        model: A plain T5-family backbone, or an ASP model to go on from. Labels that stay keep their weights.
        task: By default the richest that the data holds, or that of an earlier model with `named_labels`.
        lora: Whether to train an adapter. One that starts from an adapter takes over its matrices and its base model.
        lora_rank: That of an earlier adapter by default, or else 16. A lower rank keeps what it can of the earlier one.
        keep_labels: Whether to keep the earlier model's labels that the data lacks.
        rename_labels: New names for the earlier model's labels.
        decoder_layers: Keep only the decoder's first layers, which speeds up training and prediction.
        dtype: The backbone's. A frozen one can be `bfloat16`.
        settings: Those of `ASPConfig` and `ASPProcessor`.
    """
    if unknown := settings.keys() - MODEL_SETTINGS - PROCESSOR_SETTINGS:
        raise ValueError(f"There is no setting named {', '.join(sorted(unknown))}.")
    name, documents, loss_weights = locate(model), as_documents(data), settings.get("loss_weights", {})
    earlier = _earlier_config(name, rename_labels or {})
    named = settings.setdefault("named_labels", _reads_names(earlier, documents, task or infer_task(documents)))
    # Data without relations asks for none, so such a model can keep what it knows of them.
    keeps_relations = named and earlier and earlier.named_labels and earlier.has_links
    task = task or ("ere" if keeps_relations else infer_task(documents))
    _check_loss_weights(loss_weights, documents, task)
    documents = [learnt_part(document, loss_weights) for document in documents]
    _check_labelled(documents, task)

    labels = (find_usual_labels if named else find_labels)(documents, task)
    if earlier and keep_labels:
        labels = {key: list(dict.fromkeys(getattr(earlier, key) + found)) for key, found in labels.items()}
    processor = ASPProcessor.from_pretrained(name) if earlier else ASPProcessor(AutoTokenizer.from_pretrained(name))
    if named:
        settings.setdefault("names_at_once", _most_names(documents, labels, processor))
        settings["names"] = processor.names | dict(settings.get("names") or {})
    settings = _inherited_settings(earlier, processor, task, named, labels) | labels | settings | {"task": task}
    settings.setdefault("pool_antecedents", task == "coref")
    settings.setdefault("separate_names", task == "coref")
    if not settings["relation_labels"] and not named:
        settings["symmetric_relations"] = []
    processor = ASPProcessor(processor.tokenizer, **_only(settings, PROCESSOR_SETTINGS))

    limits = find_limits(processor.training_examples(documents)[0], task)
    if earlier and earlier.task == task:
        widened = limits.keys() & {"nested", "reach", "max_closes", "recent_candidates"}
        limits = _link_settings(earlier, documents) | limits
        limits |= {key: max(limits[key], getattr(earlier, key)) for key in widened}
    start = StartingPoint.load(name, earlier, lora, dtype)
    network = start.build(limits | _only(settings, MODEL_SETTINGS), lora_rank, decoder_layers)
    network.processor = processor
    return network, processor


def _earlier_config(name: str, new_names: Mapping[str, str]) -> ASPConfig | None:
    config = ASPConfig.from_pretrained(name) if is_asp_model(name) else None
    known = config.entity_labels + config.relation_labels if config else []
    if unknown := new_names.keys() - set(known):
        raise ValueError(f"{name} has no label {', '.join(sorted(unknown))} to rename; it has {known}.")
    for key in ("entity_labels", "relation_labels", "symmetric_relations") if config else ():
        setattr(config, key, [new_names.get(label, label) for label in getattr(config, key)])
    return config


def _reads_names(earlier: ASPConfig | None, documents: Sequence[Document], task: str) -> bool:
    """An earlier model stays as it is. A new one reads names if the documents say which labels were asked."""
    if task == "coref":
        return False
    return earlier.named_labels if earlier else any(document.asked for document in documents)


def _most_names(documents: Sequence[Document], labels: Mapping[str, list[str]], earlier: ASPProcessor) -> int:
    asked = (names for document in documents for names in (document.asked or {}).values())
    return max(earlier.names_at_once, *map(len, labels.values()), *map(len, asked))


def _link_settings(earlier: ASPConfig, documents: Sequence[Document]) -> dict[str, Any]:
    return {
        "recent_candidates": earlier.recent_candidates,
        "retrieved_candidates": earlier.retrieved_candidates,
        "retrieval_reach": earlier.retrieval_reach,
        "exclusive_relations": earlier.exclusive_relations and has_exclusive_relations(documents),
    }


def _inherited_settings(
    earlier: ASPConfig | None, processor: ASPProcessor, task: str, named: bool, labels: dict[str, list[str]]
) -> dict[str, Any]:
    if earlier is None:
        return {}
    settings = {key: getattr(earlier, key) for key in _HEAD_SETTINGS}
    if named == earlier.named_labels and (named or task == earlier.task):
        settings |= _only(processor.to_dict(), PROCESSOR_SETTINGS)
        settings["symmetric_relations"] = [r for r in earlier.symmetric_relations if r in labels["relation_labels"]]
    return settings


def _check_loss_weights(weights: Mapping[str, float], documents: Sequence[Document], task: str) -> None:
    layers = find_layers(documents)
    outputs = {"ner": {"entities"} | layers, "ere": {"entities", "relations"} | layers, "coref": set()}.get(task, set())
    for output, weight in weights.items():
        if output not in outputs or weight < 0:
            raise ValueError(
                f"Loss weights are at least 0 and belong to {sorted(outputs)}; {output}={weight} does not."
            )


def _check_labelled(documents: Sequence[Document], task: str) -> None:
    layer = "clusters" if task == "coref" else "entities"
    if not any(getattr(document, layer) for document in documents):
        raise DataError(f"the training data holds no {layer} to learn")


def _only(settings: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in names}
