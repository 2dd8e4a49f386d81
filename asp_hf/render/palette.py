"""Which colour a mark gets."""

from .scene import Mark


class Palette:
    """Numbers colours as entity types first appear, so that a type keeps its colour through a stream of documents."""

    def __init__(self) -> None:
        self.types: dict[str, int] = {}

    def colour_of(self, mark: Mark) -> int:
        if mark.clusters:
            return mark.clusters[0] - 1
        return self.types.setdefault(mark.label, len(self.types))
