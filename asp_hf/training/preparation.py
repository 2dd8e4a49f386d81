"""Make a model and a processor that fit some training data."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import AutoTokenizer

from ..checkpoints.catalogue import Name, locate
from ..checkpoints.loading import is_asp_model
from ..checkpoints.model import ASPForStructuredPrediction
from ..metrics.layers import find_layers, learnt_part
from ..modeling.configuration_asp import ASPConfig
from ..modeling.loading import load_processor
from ..modeling.model_settings import ModelSettings
from ..processing.document import DataError, Document
from ..processing.examples import examples_of
from ..processing.processing_asp import ASPProcessor
from ..processing.processor_settings import ProcessorSettings
from .data import (
    Data,
    Encoded,
    as_documents,
    find_event_labels,
    find_labels,
    find_limits,
    find_usual_labels,
    infer_task,
    keeps_possessives,
)
from .inheritance import inherited_settings, widened
from .settings import Start, settings_of
from .starting_point import StartingPoint

_LISTS_OF_LABELS = ("entity_labels", "relation_labels", "symmetric_relations", "event_labels", "role_labels")


def prepare_model(
    model: Name,
    data: Data,
    *,
    task: str | None = None,
    lora: bool = Start.lora,
    lora_rank: int | None = Start.lora_rank,
    keep_labels: bool = Start.keep_labels,
    rename_labels: Mapping[str, str] | None = Start.rename_labels,
    decoder_layers: int | None = Start.decoder_layers,
    dtype: str | torch.dtype = Start.dtype,
    **settings: Any,
) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model to train on `data`, with the labels found there and constraints that admit all its spans and links.

    Args:
        model: A plain T5-family backbone, or an ASP model to go on from. Labels that stay keep their weights.
        data: A path, a dataset, or a list of documents or dicts.
        settings: With the other keywords, the settings of where to start, of the model, and of how text is read.
    """
    start = Start(lora, lora_rank, keep_labels, rename_labels, decoder_layers, str(dtype).removeprefix("torch."))
    network, _ = prepare(locate(model), as_documents(data), start, settings | {"task": task})
    return network, network.processor


def prepare(
    name: str, documents: list[Document], start: Start, chosen: Mapping[str, Any]
) -> tuple[ASPForStructuredPrediction, Encoded]:
    """The model, and the data as its processor encodes it, which finding the constraints needs and training too."""
    if unknown := chosen.keys() - (settings_of(ModelSettings, chosen) | settings_of(ProcessorSettings, chosen)).keys():
        raise ValueError(f"There is no setting named {', '.join(sorted(unknown))}.")
    earlier, loss_weights = _earlier_config(name, start.rename_labels or {}), chosen.get("loss_weights", {})
    chosen = {**chosen, **_kind_of_model(earlier, documents, chosen)}
    _check_loss_weights(loss_weights, documents, chosen["task"])
    learnt = [learnt_part(document, loss_weights) for document in documents]
    _check_labelled(learnt, chosen["task"])

    stored = ASPConfig.from_pretrained(name) if earlier else None
    processor = load_processor(name, stored) if stored else ASPProcessor(AutoTokenizer.from_pretrained(name))
    settings = _settings(earlier, processor, learnt, start.keep_labels, chosen)
    processor = ASPProcessor(processor.tokenizer, **settings_of(ProcessorSettings, settings))
    encoded = Encoded(documents, list(map(processor.encode_gold, learnt)))

    limits = find_limits(examples_of(encoded.gold, 1)[0], chosen["task"])
    limits = widened(limits, earlier) if earlier and earlier.task == chosen["task"] else limits
    settings |= {key: limit for key, limit in limits.items() if key not in chosen}
    network = StartingPoint.load(name, earlier, start).build(settings_of(ModelSettings, settings))
    network.processor = processor
    if stored:
        network.take_verifier_adapter(name, stored)
    return network, encoded


def _kind_of_model(earlier: ASPConfig | None, documents: list[Document], chosen: Mapping[str, Any]) -> dict[str, Any]:
    task = chosen.get("task")
    named = chosen.get("named_labels", _reads_names(earlier, documents, task or infer_task(documents)))
    # Data without relations asks for none, so such a model can keep what it knows of them.
    keeps_relations = named and earlier and earlier.named_labels and earlier.has_links
    return {"task": task or ("ere" if keeps_relations else infer_task(documents)), "named_labels": named}


def _settings(
    earlier: ASPConfig | None, processor: ASPProcessor, documents: list[Document], keep: bool, chosen: Mapping[str, Any]
) -> dict[str, Any]:
    """Training's defaults, then the earlier model's settings, then the data's labels, and last what the user chose."""
    task, named = chosen["task"], chosen["named_labels"]
    labels = (find_usual_labels if named else find_labels)(documents, task) | find_event_labels(documents, task)
    settings: dict[str, Any] = {"pool_antecedents": task == "coref", "separate_names": task == "coref"}
    if earlier:
        labels = {key: list(dict.fromkeys(getattr(earlier, key) * keep + found)) for key, found in labels.items()}
        settings |= inherited_settings(earlier, processor, task, named, documents)
    if keeps_possessives(documents):
        settings["trim_possessives"] = False
    symmetric = [label for label in settings.get("symmetric_relations", ()) if label in labels["relation_labels"]]
    settings |= labels | {"symmetric_relations": symmetric} | dict(chosen)
    if named:
        settings["names_at_once"] = chosen.get("names_at_once", _most_names(documents, labels, processor))
        settings["names"] = {**(processor.names or {}), **(chosen.get("names") or {})}
    elif not settings["relation_labels"]:
        settings["symmetric_relations"] = []
    return settings


def _earlier_config(name: str, new_names: Mapping[str, str]) -> ASPConfig | None:
    config = ASPConfig.from_pretrained(name) if is_asp_model(name) else None
    known = config.entity_labels + config.relation_labels if config else []
    if unknown := new_names.keys() - set(known):
        raise ValueError(f"{name} has no label {', '.join(sorted(unknown))} to rename; it has {known}.")
    for key in _LISTS_OF_LABELS if config else ():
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
