"""The settings that a model takes over from the one that it goes on from. What the user sets comes before them all."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..metrics.layers import labels_in
from ..modeling.configuration_asp import ASPConfig
from ..processing.document import Document
from ..processing.processing_asp import ASPProcessor
from ..processing.processor_settings import ProcessorSettings
from .data import has_exclusive_relations
from .settings import settings_of

_OF_HEADS = ("head_size", "pointer_features", "normalize_states")
_OF_LINKS = ("recent_candidates", "retrieved_candidates", "retrieval_reach", "pool_antecedents")
_OF_VERIFIER = ("verifier", "verifier_share", "verifier_reach")
_WIDENED = ("nested", "reach", "max_closes", "recent_candidates", "self_relations")


def inherited_settings(
    earlier: ASPConfig, processor: ASPProcessor, task: str, named: bool, documents: Sequence[Document]
) -> dict[str, Any]:
    """The shape of the heads; and if the task stays, how text is read and how links are sought."""
    settings = {name: getattr(earlier, name) for name in _OF_HEADS}
    if named == earlier.named_labels and (named or task == earlier.task):
        settings |= settings_of(ProcessorSettings, processor.to_dict()) | _singletons(processor, documents)
        settings["symmetric_relations"] = earlier.symmetric_relations
    if named and earlier.verifier:  # What a model was taught from examples, it knows better than the verifier does.
        trusted = sorted({*earlier.trusted_relations, *labels_in(documents, "relations")})
        settings |= {name: getattr(earlier, name) for name in _OF_VERIFIER} | {"trusted_relations": trusted}
    if task == earlier.task:
        settings |= {name: getattr(earlier, name) for name in _OF_LINKS}
        settings["exclusive_relations"] = earlier.exclusive_relations and has_exclusive_relations(documents)
    return settings


def widened(limits: Mapping[str, Any], earlier: ASPConfig) -> dict[str, Any]:
    """Limits that admit what the data needs, and all that the earlier model could find."""
    wider = {name: max(limits[name], getattr(earlier, name)) for name in limits.keys() & _WIDENED}
    if "passage_reach" in limits:
        reach = earlier.passage_reach
        wider["passage_reach"] = None if reach is None else max(reach, limits["passage_reach"])
    return dict(limits) | wider


def _singletons(processor: ASPProcessor, documents: Sequence[Document]) -> dict[str, Any]:
    """Singletons that the new data marks are wanted, even if the earlier model left them out or hid them."""
    usual = next(iter(processor.schemes), None)
    marked = {d.scheme or usual for d in documents if any(len(cluster) == 1 for cluster in d.clusters)}
    hidden = [scheme for scheme in processor.hide_singletons if scheme not in marked]
    return {"singletons": processor.singletons or bool(marked), "hide_singletons": hidden}
