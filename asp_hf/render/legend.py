"""The entity and relation types of a page. They are numbered, since a label may be any string."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .palette import Palette
from .scene import NO_TYPE, Annotation, Arc, Mark, Scene


class Type(NamedTuple):
    label: str
    is_relation: bool


class Legend:
    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.palette = Palette()
        self.counts = Counter(kind for scene in scenes for item in scene.annotations for kind in _types_of(item))
        self.numbers = {kind: number for number, kind in enumerate(self.counts)}

    def numbers_of(self, annotation: Annotation) -> str:
        return " ".join(str(self.numbers[kind]) for kind in _types_of(annotation))

    def commonest_first(self, *, relations: bool) -> list[Type]:
        return [kind for kind, _ in self.counts.most_common() if kind.is_relation == relations]


def _types_of(annotation: Annotation) -> list[Type]:
    """An error of type belongs to the predicted type and to the gold one. A mention has none."""
    if isinstance(annotation, Mark) and annotation.clusters:
        return []
    labels = (annotation.label or NO_TYPE, annotation.correction)
    return [Type(label, isinstance(annotation, Arc)) for label in labels if label]
