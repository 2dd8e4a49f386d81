"""SemCor's nouns as entities, labelled with what WordNet says that they are: a violin is a `musical instrument`."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree

from asp_hf import Document

from .editing import from_words
from .repositories import Cache, Repository
from .wordnet import WordNet

SEMCOR = Repository("rubenIzquierdo/wsd_corpora", "c31b9b8eb6d6ca726b6868f19123aaf7e5eb1d88")

# Acts, animals, artefacts, attributes, the body, thought, speech, feelings, food, people, phenomena, plants, processes,
# quantities, shapes, states and substances.
_TOPICS = {4, 5, 6, 7, 8, 9, 10, 12, 13, 18, 19, 20, 22, 23, 25, 26, 27}
_DESCENDANTS = range(6, 4501)
# The other corpora use these for proper names and figures, which SemCor does not tell apart.
_TAKEN = {
    *("person", "people", "name", "group", "organization", "company", "institution"),
    *("location", "place", "building", "facility", "structure", "country", "city", "state", "region"),
    *("time", "date", "event", "product", "title", "work", "number", "amount"),
}


class SemCor:
    """Each entity's type is its synset, which `lineage` turns into labels."""

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._names = {synset: names for synset in wordnet.lemmas if (names := self._usable_names(synset))}
        self.wordings = {label: others[:2] for label, *others in self._names.values()}
        self.descriptions = {names[0]: [wordnet.gloss[synset]] for synset, names in self._names.items()}

    def lineage(self, synset: str) -> list[str]:
        return [self._names[ancestor][0] for ancestor in self.wordnet.ancestors(synset) if ancestor in self._names]

    def documents(self, cache: Cache) -> Iterator[Document]:
        for path in cache.paths(SEMCOR, "semcor3.0/brown[12]/*.naf"):
            yield from self.sentences(cache.binary(SEMCOR, path))

    def sentences(self, naf: bytes) -> Iterator[Document]:
        root = ElementTree.fromstring(naf)
        synsets = dict(self._senses(root))
        words: dict[str, list[str]] = defaultdict(list)
        nouns = defaultdict(list)
        for form in root.iter("wf"):
            sentence, parts = form.attrib["sent"], (form.text or "").replace("_", " ").split()
            if parts and (synset := synsets.get(form.attrib["id"])):
                nouns[sentence].append((len(words[sentence]), len(words[sentence]) + len(parts), synset))
            words[sentence] += parts
        return (from_words(words[sentence], nouns[sentence]) for sentence in words if words[sentence])

    def _senses(self, root: ElementTree.Element) -> Iterator[tuple[str, str]]:
        """The id and the synset of each noun that has a label. A reference reads `eng30-00031264-n`."""
        for term in root.iter("term"):
            references = (each.attrib["reference"] for each in term.iterfind(".//externalRef[@reftype='synset']"))
            synset = next((name.split("-")[1] for name in references if name.endswith("-n")), "")
            if synset in self.wordnet.lemmas and self.lineage(synset):
                yield next(term.iter("target")).attrib["id"], synset

    def _usable_names(self, synset: str) -> list[str]:
        """A label is neither too broad nor too narrow, and is a word that usually has this meaning."""
        wordnet = self.wordnet
        if wordnet.topic[synset] not in _TOPICS or wordnet.descendants[synset] not in _DESCENDANTS:
            return []
        common = (word for word in wordnet.lemmas[synset] if word.islower() and word not in _TAKEN)
        return [word for word in common if wordnet.commonest[word] == synset]
