"""What `label_names.yaml` says of each label: what it is a kind of, and how else to ask for it."""

from pathlib import Path

import yaml

_TABLES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
_COARSER = {kind: label for label, kinds in _TABLES["kinds"].items() for kind in kinds}

ENTITY_WORDINGS: dict[str, list[str]] = _TABLES["entities"]
DESCRIPTIONS: dict[str, list[str]] = _TABLES["descriptions"]
RELATION_WORDINGS: dict[str, list[str]] = _TABLES["relations"]
SYMMETRIC: set[str] = set(_TABLES["symmetric"])
INVERSE = "<"


def lineage(label: str) -> list[str]:
    """The labels that an entity of this type answers to, from the finest to the coarsest.

    Nobody asks for an `other person`, and a text seldom shows whether a corporation is public or private.
    """
    own = [] if label.startswith("other ") or label.endswith(" corporation") else [label]
    return own + (lineage(_COARSER[label]) if label in _COARSER else [])
