"""The nouns of WordNet 3.0. A synset, which is one meaning, goes by its offset in `data.noun`."""

from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path


class WordNet:
    """Reads a folder of WordNet's database files.

    Attributes:
        lemmas: The words for each synset.
        gloss: The definition of each.
        topic: The number of each synset's lexicographer file, such as 13 for food.
        commonest: Each word's most frequent synset.
        descendants: How many synsets lie under each.
    """

    def __init__(self, folder: Path) -> None:
        self.lemmas: dict[str, list[str]] = {}
        self.gloss: dict[str, str] = {}
        self.topic: dict[str, int] = {}
        self._parents: dict[str, list[str]] = {}
        for (synset, topic, _, count, *rest), gloss in _entries(folder / "data.noun"):
            self.gloss[synset] = gloss.partition(";")[0].strip()
            size = 2 * int(count, 16)
            words, pointers = rest[:size:2], rest[size + 1 :]
            self.lemmas[synset] = [word.replace("_", " ") for word in words]
            self.topic[synset] = int(topic)
            targets = zip(pointers[::4], pointers[1::4], strict=True)
            self._parents[synset] = [target for symbol, target in targets if symbol in ("@", "@i")]
        index = _entries(folder / "index.noun")
        self.commonest = {word.replace("_", " "): rest[-int(count)] for (word, _, count, *rest), _ in index}
        self.descendants = Counter(ancestor for synset in self.lemmas for ancestor in self.ancestors(synset))

    def ancestors(self, synset: str) -> list[str]:
        """The nearest come first."""
        found = list(self._parents[synset])
        for ancestor in found:
            found += [parent for parent in self._parents[ancestor] if parent not in found]
        return found

    def proper_names(self, kinds: Set[str]) -> set[str]:
        """The capitalised words for everything under a synset whose first word is one of `kinds`."""
        roots = {synset for synset, lemmas in self.lemmas.items() if lemmas[0] in kinds}
        below = (synset for synset in self.lemmas if roots.intersection(self.ancestors(synset)))
        return {lemma for synset in below for lemma in self.lemmas[synset] if lemma[0].isupper()}


def _entries(path: Path) -> Iterator[tuple[list[str], str]]:
    """The fields of each line, and its gloss. The lines of the licence start with a space."""
    rows = path.read_text(encoding="utf-8").splitlines()
    parts = (row.partition("|") for row in rows if not row.startswith(" "))
    return ((fields.split(), gloss) for fields, _, gloss in parts)
