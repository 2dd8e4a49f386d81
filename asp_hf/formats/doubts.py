"""What a reader skipped, and where it doubts that the labels are right."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from ..processing.document import DataError

Purpose = Literal["texts", "gold"]
_TOLERATED_MISQUOTES = 0.05


@dataclass
class Quotes:
    """Counts the spans of a whole source that come with a copy of their text, and those that contradict it."""

    count: int = 0
    wrong: int = 0
    first_fault: str = ""

    def check(self) -> None:
        """A few are slips in a corpus. Many mean that the offsets count in another text, so that none is right."""
        if self.wrong > _TOLERATED_MISQUOTES * self.count:
            raise DataError(self.first_fault)


class Warnings(Counter[str]):
    """How often the reader of one file had to skip or assume something, by description.

    Attributes:
        habits: What earlier records showed of how the file was written, such as how its offsets count.
        place: The record that is being read.
    """

    def __init__(self, purpose: Purpose | None = None) -> None:
        super().__init__()
        self.purpose, self.quotes, self.place = purpose, Quotes(), ""
        self.habits: Counter[Hashable] = Counter()

    def doubt(self, description: str, cause: str) -> None:
        """Count a label that may be wrong. Gold data is refused instead, since a model would learn from it."""
        if self.purpose == "gold":
            raise DataError(f"{cause}; correct it, or let `asp-hf convert` make a copy with the {description}")
        self[description] += 1

    def misquote(self, cause: str, where: str | None) -> None:
        self.doubt("spans that contradict their quotes skipped", cause)
        self.quotes.wrong += 1
        self.quotes.first_fault = self.quotes.first_fault or f"{where or self.place}: {cause}"
