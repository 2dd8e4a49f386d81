"""Which colour a mark gets."""

from .scene import NO_TYPE, Mark

# Pale colours can be told apart about six to the circle. The next six are deeper, and twelve more lie between these.
_HUES = (255, 25, 145, 85, 320, 200)
_BETWEEN = 30


class Palette:
    """Numbers colours as entity types first appear, so that a type keeps its colour through a stream of documents."""

    def __init__(self) -> None:
        self.types: dict[str, int] = {}

    def colour_of(self, mark: Mark) -> int:
        if mark.clusters:
            return mark.clusters[0] - 1
        return self.colour_of_type(mark.label or NO_TYPE)

    def colour_of_type(self, label: str) -> int:
        return self.types.setdefault(label, len(self.types))


def colour_style(colour: int) -> str:
    """The CSS variables from which a page mixes this colour."""
    lap, place = divmod(colour, len(_HUES))
    return f"--hue:{_HUES[place] + lap // 2 % 2 * _BETWEEN};--depth:{lap % 2}"
