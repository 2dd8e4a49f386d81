"""Which things of different documents are one node.

Equal names of one type are. A short name joins a fuller one only on evidence: some document uses both for one
thing, or it is the fuller name without its legal form, or it is a surname and the documents share another name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..processing.aliases import Owners
from ..processing.english_lexicon import FEMALE, PLACE_LABELS
from ..processing.english_names import Name, read_name
from ..processing.questions import as_words
from ..processing.spelling import plain_words
from .identities import are_people
from .records import Thing

LISTED = "listed"  # The mark of a name that the caller listed among the aliases.
_DOMINANCE = 4  # A short name stands for the fuller one that this many times more documents give it than all others.
_COMPANY = 20  # How many of a document's most mentioned things tell what it is about.


class Key(NamedTuple):
    """What names must share to be equal. `mark` is a title, a legal form or a generation that tells things apart."""

    type: str
    words: str
    mark: str = ""


class _Named(NamedTuple):
    """A thing in a document: its usual name, and all its names by their keys."""

    key: Key
    name: Name
    names: dict[Key, Name]
    mentions: int


def node_keys(documents: Sequence[Sequence[Thing]], listed: Owners) -> Iterator[list[Key]]:
    """For each document and each of its things, a key that those of one node share."""
    spellings = defaultdict(set)
    for things in documents:
        for thing in things:
            spellings[thing["type"]].add(thing["name"])
    is_person = {label: are_people(label, names) for label, names in spellings.items()}
    named = [[_read(thing, is_person[thing["type"]], listed) for thing in things] for things in documents]
    usage = _Usage(named)
    return map(usage.keys_of, named)


class _Usage:
    """What the documents say that each short name stands for, and in whose company they use it."""

    def __init__(self, documents: Sequence[Sequence[_Named]]) -> None:
        fuller: defaultdict[Key, Counter[Key]] = defaultdict(Counter)
        everything = (pair for things in documents for thing in things for pair in thing.names.items())
        self._names = dict(sorted(everything, key=lambda pair: (pair[1].is_capitals, pair[1].whole)))
        self._company: defaultdict[Key, set[Key]] = defaultdict(set)
        for things in documents:
            company = _company(things)
            for thing in things:
                ranked = sorted(thing.names, key=self._rank, reverse=True)
                for key in ranked[1:]:
                    fuller[key][thing.key if self._rank(key) < self._rank(thing.key) else ranked[0]] += 1
                    self._company[key] |= company - thing.names.keys()
        # With a George W. Bush and a George H. W. Bush, one text's George Bush says nothing of another's.
        namesakes = Counter(_ends(key, name) for key, name in self._names.items() if name.words[2:] or name.generation)
        self._meant: dict[Key, Key] = {}
        for key in sorted(fuller, key=self._rank, reverse=True):
            votes, name = Counter[Key](), self._names[key]
            for other, count in fuller[key].items():
                votes[self._meant.get(other, other)] += count
            meant, count = votes.most_common(1)[0]
            is_shared = name.is_personal and len(name.words) == 2 and namesakes[_ends(key, name)] > 1
            if count >= _DOMINANCE * (votes.total() - count) and not is_shared:
                self._meant[key] = meant

    def keys_of(self, things: Sequence[_Named]) -> list[Key]:
        """What a document keeps apart stays apart."""
        company, keys = _company(things), []
        taken = {thing.key: thing.name.plain for thing in reversed(things)}
        for thing in things:
            key, meant = thing.key, self._meant.get(thing.key)
            if taken[key] != thing.name.plain and key.mark != LISTED:
                key = key._replace(mark=thing.name.plain)
            elif meant and meant not in taken and (self._is_telling(key, meant) or company & self._company[key]):
                key, taken[meant] = meant, ""
            keys.append(key)
        return keys

    def _is_telling(self, key: Key, meant: Key) -> bool:
        """A surname or any other lone word is not: its document must also share a name with one that explains it."""
        name = self._names[key]
        return bool(name.words[1:]) or (not name.is_personal and (name.is_capitals or key.words == meant.words))

    def _rank(self, key: Key) -> tuple[bool, int, int, Key]:
        return key.mark == LISTED, len(self._names[key].words), len(key.words), key


def _read(thing: Thing, is_person: bool, listed: Owners) -> _Named:
    def key_of(spelling: str, name: Name) -> Key:
        alias = listed.get(plain_words(spelling)) if listed else None
        return Key(thing["type"], alias, LISTED) if alias else _key(thing["type"], name)

    read = {spelling: read_name(spelling, is_person) for spelling in (*thing["spellings"], thing["name"])}
    names = {key_of(spelling, name): name for spelling, name in read.items()}
    usual = read[thing["name"]]
    key = min((key for key in names if key.mark == LISTED), default=key_of(thing["name"], usual))
    if usual.legal_form:  # Nobody needs to be told that Halden Inc. is called Halden, or Marta Olsen Olsen.
        bare = usual._replace(legal_form=None)
        names.setdefault(_key(thing["type"], bare), bare)
    if is_person and usual.words[1:]:
        surname = read_name(usual.words[-1], True)
        names.setdefault(_key(thing["type"], surname), surname)
    return _Named(key, usual, names, len(thing["mentions"]))


def _key(label: str, name: Name) -> Key:
    if not name.is_personal:
        return Key(label, name.joined(name.words), f"{name.generation or ''} {name.legal_form or ''}".strip())
    # A full name is the same with any title, but for a wife's that is made of her husband's.
    is_wife = name.title in ("mrs", "lady") and read_name(" ".join(name.words), True).gender != FEMALE
    title = name.title or (name.whole[0] if name.whole[0] != name.words[0] else "")
    return Key(
        label, " ".join(name.words), f"{name.generation or ''} {title if is_wife or not name.words[1:] else ''}".strip()
    )


def _ends(key: Key, name: Name) -> tuple[str, str, str]:
    return key.type, name.words[0], name.words[-1]


def _company(things: Sequence[_Named]) -> set[Key]:
    """Many unrelated texts name one place, so places do not count."""
    others = [thing for thing in things if as_words(thing.key.type) not in PLACE_LABELS]
    return {key for thing in sorted(others, key=lambda thing: -thing.mentions)[:_COMPANY] for key in thing.names}
