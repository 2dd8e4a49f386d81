"""Documents as a `datasets.Dataset`."""

from typing import TYPE_CHECKING, Any

from ..processing.rows import NO_ENTITIES
from .reading import Source, read_documents

if TYPE_CHECKING:
    from datasets import Dataset, Features


def load_dataset(source: Source, **options: Any) -> "Dataset":
    """Read as `read_documents` does, with its options, into a dataset whose rows `Document.from_dict` accepts."""
    from datasets import Dataset

    features = _features()
    rows = [document.to_dict() for document in read_documents(source, **options)]
    absent = {"id": None, "scheme": None, "asked": None, "links_only": False}
    absent[NO_ENTITIES] = not any("entities" in row for row in rows)
    table = {name: [row.get(name, absent.get(name, [])) for row in rows] for name in features}
    return Dataset.from_dict(table, features=features)


def _features() -> "Features":
    """Declared, because inference turns date-like text into timestamps and finds no type in an empty list."""
    from datasets import Features, List, Value

    integer, string, score = Value("int64"), Value("string"), Value("float64")
    spans = List({"start": integer, "end": integer, "type": string, "score": score})
    arguments = List({"role": string, "entity": integer, "event": integer, "score": score})
    return Features(
        id=string,
        text=string,
        entities=spans,
        relations=List({"head": integer, "tail": integer, "type": string, "score": score}),
        events=List({"type": string, "score": score, "trigger": integer, "arguments": arguments}),
        clusters=List(spans),
        words=spans,
        sentences=spans,
        speakers=spans,
        annotations=spans,
        pages=spans,
        scheme=string,
        asked={"entities": List(string), "relations": List(string)},
        links_only=Value("bool"),
        **{NO_ENTITIES: Value("bool")},
    )
