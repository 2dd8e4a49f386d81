"""The settings of a model, each with its default and its meaning. NER, relations and coreference differ only here.

Flags, recipes and the manual's table are made from this declaration, so it imports no torch. A second note on a setting
says what training chooses in place of the default.
"""

from dataclasses import dataclass, field
from typing import Annotated

TASKS = ("ner", "ere", "coref")
FLAN_T5_BASE = "google/flan-t5-base"  # The usual verifier.
# The processor holds a copy of these, since it is also loaded alone.
SHARED_WITH_PROCESSOR = (
    "task",
    "entity_labels",
    "relation_labels",
    "symmetric_relations",
    "annotation_labels",
    "named_labels",
)
_FOUND, _NEEDED = "those in the data", "what the data needs"


@dataclass(kw_only=True, repr=False, eq=False)
class ModelSettings:
    task: Annotated[
        str, "`ner` finds entities, `ere` also relations and events, `coref` clusters", "the richest in the data"
    ] = "ner"
    entity_labels: Annotated[list[str], "The types of spans. With none, spans are untyped", _FOUND] = field(
        default_factory=list
    )
    relation_labels: Annotated[list[str], "The types of relations", _FOUND] = field(default_factory=list)
    event_labels: Annotated[list[str], "The entity labels whose spans trigger events", _FOUND] = field(
        default_factory=list
    )
    role_labels: Annotated[list[str], "The relation labels that are roles in events", _FOUND] = field(
        default_factory=list
    )
    named_labels: Annotated[
        bool, "Read the labels by name, as `open` does, so that a call can name others", "on if the data has `asked`"
    ] = False
    symmetric_relations: Annotated[list[str], "The relation labels that have no direction"] = field(
        default_factory=list
    )
    verifier: Annotated[
        str | None,
        "The instruction-tuned T5 that decides which proposed relations a text states",
        "the earlier model's",
    ] = None
    verifier_share: Annotated[float, "The verifier's share in a relation's score, beside the link head's"] = 0.45
    verifier_reach: Annotated[
        float, "How far below the threshold the link head may put a relation that is verified, in log-odds"
    ] = 4.6
    trusted_relations: Annotated[
        list[str], "The relations that are not verified", "those in the data, unless verifying gains on the dev data"
    ] = field(default_factory=list)
    annotation_labels: Annotated[list[str], "The types of the spans that the model reads as input", _FOUND] = field(
        default_factory=list
    )
    head_size: Annotated[int, "The hidden width of the heads"] = 160
    pointer_features: Annotated[bool, "Let the heads read the encoder on both sides of the copy position"] = True
    normalize_states: Annotated[bool, "Let the heads read their inputs through a layer norm"] = True
    nested: Annotated[bool, "Let spans overlap. Otherwise a `]` closes only the last `[*`, once", _NEEDED] = True
    reach: Annotated[int, "Among how many recent `[*` a `]` picks", _NEEDED] = 40
    max_closes: Annotated[int, "How many spans may end at one place", _NEEDED] = 8
    passage_reach: Annotated[int | None, "How many windows apart a relation's ends may be, if limited", _NEEDED] = None
    recent_candidates: Annotated[int, "To how many of the latest mentions a mention can link"] = 64
    retrieved_candidates: Annotated[int, "For coreference, how many more are retrieved from earlier ones"] = 32
    retrieval_reach: Annotated[int | None, "Among how many earlier mentions. No limit takes quadratic time"] = None
    pool_antecedents: Annotated[
        bool, "Join the likeliest cluster, and not that of the likeliest antecedent as the paper does", "on for `coref`"
    ] = False
    self_relations: Annotated[bool, "Let an entity be related to itself", _NEEDED] = False
    exclusive_relations: Annotated[bool, "Give a pair one relation at most, as the paper does"] = False
    draft_head: Annotated[bool, "Learn to guess the brackets, for drafted decoding"] = True
    loss_weights: Annotated[
        dict[str, float], "The weight of `entities`, `relations` or a layer such as `pos`: 1 if absent; 0 removes it"
    ] = field(default_factory=dict)
