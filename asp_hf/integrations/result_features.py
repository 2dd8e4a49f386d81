"""The Arrow types of each pipeline's results, for `datasets.map`, which can infer no type from an empty list."""

from datasets import Features, List, Value

_INTEGER, _STRING, _SCORE = Value("int64"), Value("string"), Value("float64")
_MENTION = {"word": _STRING, "start": _INTEGER, "end": _INTEGER, "score": _SCORE}
_ENTITIES = List({"entity_group": _STRING} | _MENTION)
_RELATIONS = List({"type": _STRING, "head": _INTEGER, "tail": _INTEGER, "score": _SCORE})

features = {
    "asp-ner": Features(entities=_ENTITIES),
    "asp-ere": Features(entities=_ENTITIES, relations=_RELATIONS),
    "asp-extract": Features(entities=_ENTITIES, relations=_RELATIONS),
    "asp-coref": Features(clusters=List(List(_MENTION)), names=List(_STRING)),
}
