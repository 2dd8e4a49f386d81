"""The bundled models. This module imports no torch, so that listing them is quick."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

Name = str | PathLike[str]
FOLDER = Path(__file__).parents[1] / "pretrained"


class Bundled(NamedTuple):
    """What a user chooses by. `docs/results.md` says how each figure was measured.

    Attributes:
        download: The megabytes of the backbone, which is fetched on first use.
        f1: On the `test_set`; for entities, and then for relations if it has any.
        speed: Words a second, as a share of those of `ner`.
    """

    task: str
    backbone: str
    download: int
    test_set: str
    f1: str
    speed: float


_SMALL, _BASE, _LARGE = ("google/flan-t5-small", 310), ("google/flan-t5-base", 990), ("google/flan-t5-large", 3130)
CATALOGUE = {
    "open": Bundled("asp-extract", *_BASE, "seven sets, labels by name", "61.4", 0.25),
    "open-large": Bundled("asp-extract", *_LARGE, "seven sets, labels by name", "64.6", 0.08),
    "ner": Bundled("asp-ner", *_SMALL, "CoNLL-03", "91.8", 1.0),
    "ner-large": Bundled("asp-ner", *_LARGE, "CoNLL-03", "93.0", 0.11),
    "ere": Bundled("asp-ere", *_SMALL, "CoNLL04", "88.5 / 69.7", 0.86),
    "coref": Bundled("asp-coref", *_SMALL, "LitBank", "70.5", 0.62),
    "coref-large": Bundled("asp-coref", *_LARGE, "LitBank", "74.0", 0.08),
}
DEFAULTS = {"asp-extract": "open", "asp-ner": "ner", "asp-ere": "ere", "asp-coref": "coref"}
_RESERVED = ("ner", "ere", "coref")


def locate(name: Name) -> str:
    """Where a model is. `ner`, `ere` and `coref` always mean bundled ones; write `./ner` for a folder.

    The other names yield to a model that the user has stored under the same name.
    """
    is_bundled = name in CATALOGUE and (name in _RESERVED or not Path(name, "config.json").is_file())
    return str(FOLDER / name if is_bundled else name)
