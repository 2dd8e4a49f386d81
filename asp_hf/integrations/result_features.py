"""The Arrow types of each pipeline's results, for `datasets.map`, which can infer no type from an empty list."""

from typing import Any

from datasets import Features, List, Value

_INTEGER, _STRING, _SCORE = Value("int64"), Value("string"), Value("float64")
_MENTION = {"word": _STRING, "start": _INTEGER, "end": _INTEGER, "score": _SCORE}
_ENTITIES = List({"entity_group": _STRING} | _MENTION)
_RELATIONS = List({"type": _STRING, "head": _INTEGER, "tail": _INTEGER, "score": _SCORE})
_ARGUMENTS = List({"role": _STRING, "entity": _INTEGER, "event": _INTEGER, "score": _SCORE})
_EVENTS = List({"type": _STRING, "score": _SCORE, "trigger": _INTEGER, "arguments": _ARGUMENTS})

features = {
    "asp-ner": Features(entities=_ENTITIES),
    "asp-ere": Features(entities=_ENTITIES, relations=_RELATIONS),
    "asp-extract": Features(entities=_ENTITIES, relations=_RELATIONS),
    "asp-coref": Features(clusters=List(List(_MENTION)), names=List(_STRING)),
    "events": Features(entities=_ENTITIES, relations=_RELATIONS, events=_EVENTS),
}


def result_types(pipeline: Any) -> Any:
    """The Arrow schema of what the pipeline gives with its own options."""
    return features["events" if pipeline.finds_events(pipeline.options) else pipeline.task].arrow_schema
