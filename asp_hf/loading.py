"""MODEL, as the commands take it: a Hub id, a folder, or the name of a bundled model."""

from os import PathLike
from pathlib import Path
from typing import Any

from .modeling.configuration_asp import TASKS
from .modeling.modeling_asp import ASPForStructuredPrediction
from .processing.processing_asp import ASPProcessor

Name = str | PathLike[str]
BUNDLED = Path(__file__).with_name("pretrained")


def locate(name: Name) -> str:
    """The names `ner`, `ere` and `coref` always mean the bundled models; write `./ner` for a folder."""
    return str(BUNDLED / name) if isinstance(name, str) and name in TASKS else str(name)


def load(name: Name, **options: Any) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model and its processor. The options, such as `dtype` and `device_map`, are those of `from_pretrained`."""
    location = locate(name)
    return ASPForStructuredPrediction.from_pretrained(location, **options), ASPProcessor.from_pretrained(location)
