"""The limit on a document's size, which every reader keeps, so that a small compressed file cannot fill the memory."""

from ..processing.document import DataError

MOST_CHARACTERS = 100_000_000
MOST_PARTS = 2_000_000
"""Lines, words or XML elements. Each takes far more memory than its characters do."""


def check_size(characters: int, parts: int = 0) -> None:
    if characters > MOST_CHARACTERS:
        raise DataError(f"a document may hold {MOST_CHARACTERS:,} characters; split it")
    if parts > MOST_PARTS:
        raise DataError(f"a document may be made of {MOST_PARTS:,} lines, words or elements; split it")


class Size:
    """How much has been read of the present document."""

    characters = parts = 0

    def add(self, characters: int, parts: int = 1) -> None:
        self.characters += characters
        self.parts += parts
        check_size(self.characters, self.parts)

    def restart(self) -> None:
        self.characters = self.parts = 0
