"""Who is who in one document, as far as its names say.

`Elizabeth`, `Miss Eliza` and `Lizzy` are short for `Elizabeth Bennet` only if the document has no other Elizabeth, and
`Bingley` is a man only because it has both a Mr. and a Miss Bingley. So names are read in each other's company.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import regex

from .aliases import Aliases, read_aliases
from .english_lexicon import FEMALE, FORMAL_TITLES, MALE, MARRIED_TITLES, PARTICLES
from .english_names import Name, agree, bare, combined, full_forms, fullness, is_acronym, read_name, whole_name

_DOMINANCE = 4  # A short name stands for a full one that is this many times as common as its rivals.
_HABIT = 5  # A name that is used this often is what someone is called, and no mere introduction or signature.


@dataclass(eq=False)
class Bearer:
    """Someone or something, and the names that surely mean it.

    Attributes:
        name: All that those names say.
        alias: What the caller calls it, if they listed it.
        is_ambiguous: Whether the name has several bearers in the document, as `Miss Bennet` has.
    """

    name: Name
    forms: list[Name] = field(default_factory=list)
    count: int = 0
    alias: str | None = None
    is_ambiguous: bool = False


class Cast:
    """The bearer of each mention that is a name, as `read` says."""

    def __init__(self, mentions: Sequence[str], read: Callable[[str], Name | None], aliases: Aliases | None) -> None:
        self._names = {mention: read(mention) for mention in dict.fromkeys(mentions)}
        counts = Counter(name for mention in mentions if (name := self._names[mention]))
        self._families = _families(counts)
        self._juniors = _juniors(counts)
        self._by_key: defaultdict[str, list[Bearer]] = defaultdict(list)
        self._by_name: dict[Name, Bearer] = {}
        self._by_spelling: dict[str, Bearer] = {}
        for alias, spellings in read_aliases(aliases).items():
            self._add_listed(alias, spellings)
        for name in sorted(counts, key=lambda name: (fullness(name), counts[name]), reverse=True):
            self._by_name[name] = self._by_name.get(name) or self._place(name)
            self._by_name[name].count += counts[name]

    @classmethod
    def in_text(cls, text: str, mentions: Sequence[str], aliases: Aliases | None) -> Self:
        return cls(mentions, partial(read_name, common_words=_common_words(text)), aliases)

    @classmethod
    def of_entities(cls, names: Sequence[str], are_people: bool, aliases: Aliases | None) -> Self:
        return cls(names, partial(whole_name, is_of_person=are_people), aliases)

    def name_of(self, mention: str) -> Name | None:
        return self._names[mention]

    def bearer_of(self, mention: str) -> Bearer | None:
        name = self._names[mention]
        return self._by_spelling.get(bare(mention).casefold()) or (self._by_name[name] if name else None)

    def may_be_one(self, one: Bearer, other: Bearer) -> bool:
        if one is other or (one.alias and other.alias):
            return one is other
        short, long = sorted((one, other), key=lambda bearer: fullness(bearer.name))
        are_kin = self._are_kin(one, other) or self._are_kin(other, one)
        return not are_kin and all(agree(name, long.name) for name in (short.name, *short.forms))

    def _add_listed(self, alias: str, spellings: Sequence[str]) -> None:
        names = [name for spelling in spellings if (name := read_name(spelling))]
        bearer = Bearer(combined(names) if names else Name((alias.casefold(),)), alias=alias)
        self._by_spelling |= {bare(spelling).casefold(): bearer for spelling in spellings}
        for name in names:
            self._by_name[name] = self._note(name, bearer)

    def _place(self, name: Name) -> Bearer:
        """The one fuller name's bearer that this name is short for, or else a new one."""
        name = self._with_gender(name)
        new = Bearer(name)
        fitting = [bearer for bearer in self._leads(name) if not bearer.is_ambiguous and self.may_be_one(new, bearer)]
        sure = sorted((bearer for bearer in fitting if self._is_sure(name, bearer)), key=lambda bearer: -bearer.count)
        # Which member of a family a surname means changes from scene to scene, however rare the others are.
        is_contested = self._is_shared(name) and len(fitting) > 1 and not name.gender
        if sure and not is_contested and all(sure[0].count >= _DOMINANCE * rival.count for rival in sure[1:]):
            sure[0].name = combined([sure[0].name, name])
            return self._note(name, sure[0])
        new.is_ambiguous = len(sure) > 1 or (bool(fitting) and self._is_shared(name))
        return self._note(name, new)

    def _leads(self, name: Name) -> Iterable[Bearer]:
        """The bearers whose names may hold this one. Looking under its rarest word keeps a large cast linear."""
        if len(name.words) == 1:
            words = sorted({*name.words, *full_forms(name.words[0])})
        else:
            spelt_out = name.words[-1:] if name.is_personal else [w for w in name.words if w not in PARTICLES]
            words = [min(spelt_out or name.words, key=lambda word: len(self._by_key[word]))]
        return dict.fromkeys(bearer for word in words for bearer in self._by_key[word])

    def _note(self, name: Name, bearer: Bearer) -> Bearer:
        for key in name.search_words() - {key for form in bearer.forms for key in form.search_words()}:
            self._by_key[key].append(bearer)
        bearer.forms.append(name)
        return bearer

    def _is_sure(self, name: Name, bearer: Bearer) -> bool:
        """`Oslo` only agrees with `Oslo University`; the names of people say more."""
        if any((name.words, name.title) == (form.words, form.title) or is_acronym(name, form) for form in bearer.forms):
            return True
        if not name.is_personal and not (len(name.words) == 1 and (bearer.name.is_personal or bearer.alias)):
            return False
        if self._is_shared(name) and len(bearer.name.words) > 1:
            return name.title != "miss" and name.gender is not None
        return not (name.is_given_name and bearer.name.title in FORMAL_TITLES)

    def _is_shared(self, name: Name) -> bool:
        """Whether it is the surname alone of several people."""
        return len(name.words) == 1 and name.words[0] in self._families

    def _are_kin(self, senior: Bearer, other: Bearer) -> bool:
        """Mr. Knightley is none of his juniors, nor Mrs. Bennet an Elizabeth Bennet who never has that title."""
        if not self._is_shared(senior.name):
            return False
        if senior.name.title in MARRIED_TITLES:
            return len(other.name.words) > 1 and other.name.title != senior.name.title
        return senior.name.title == "mr" and not self._juniors.isdisjoint(other.forms)

    def _with_gender(self, name: Name) -> Name:
        """Where men and women of a family go by their titles, the surname alone is a man's."""
        is_plain = self._is_shared(name) and not name.is_titled
        return replace(name, gender=MALE) if is_plain and self._families[name.words[0]] == {MALE, FEMALE} else name


def _families(names: Mapping[Name, int]) -> dict[str, set[str | None]]:
    """The surnames that several people share, each with the genders of the titles that go with it.

    Args:
        names: In the order in which they first occur.
    """
    members: defaultdict[str, list[Name]] = defaultdict(list)
    for name in names:
        if name.is_titled or (len(name.words) > 1 and not name.is_company):
            members[name.words[-1]].append(name)
    return {
        surname: {name.gender for name in kin if name.title}
        for surname, kin in members.items()
        if any(name.is_personal for name in kin) and _are_several(kin)
    }


def _juniors(names: Mapping[Name, int]) -> set[Name]:
    """Those like `Mr. John Knightley`, which keep their given name because the text already has a `Mr. Knightley`.

    Args:
        names: How often each occurs, in the order in which they first do.
    """
    taken, juniors = set(), set()
    for name in (name for name in names if name.title == "mr"):
        if len(name.words) == 1:
            taken.add(name.words[0])
        elif name.words[-1] in taken and names[name] >= _HABIT:
            juniors.add(name)
    return juniors


def _are_several(kin: Sequence[Name]) -> bool:
    """A text gives a full name before it shortens it, so a wife who comes first is someone else."""
    is_wife_first = kin[0].title in MARRIED_TITLES and any(len(name.words) > 1 and not name.title for name in kin)
    return is_wife_first or any(not agree(kin[0], name) or not agree(kin[-1], name) for name in kin)


def _common_words(text: str) -> set[str]:
    """Those that the text also has in lower case, and never with a capital but at the start of a sentence."""
    lower = {match[0] for match in regex.finditer(r"\b\p{Ll}+\b", text)}
    return lower - {match[0].lower() for match in regex.finditer(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+\b", text)}
