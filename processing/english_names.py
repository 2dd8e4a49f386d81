"""Read a mention as a name, and tell whether two names can belong to one person, place or company."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

import regex

from .english_lexicon import (
    COMMON_WORDS,
    COMPANY_SUFFIXES,
    EPITHETS,
    FORMAL_TITLES,
    GENERATIONS,
    GIVEN_NAMES,
    LOOSE_TITLES,
    MARRIED_TITLES,
    PARTICLES,
    PLURAL_TITLES,
    PRONOUNS,
    RANKS,
    SURNAME_TITLES,
    SYNONYMS,
    TITLES,
)

_WORD = regex.compile(r"(?:\p{Lu}\.){2,}(?!\s?\p{Lu}\p{Ll})|\w+(?:(?:-|['’](?![sS]\b))\w+)*\.?|\S")
_POSSESSIVE = regex.compile(r"\s?['’][sS]?$")
_MOST_WORDS = 8
_JOINTS = ("of", "for", "and", "&")
_TITLE_OF = {word: group[0] for groups in TITLES.values() for group in groups for word in group}
_GENDER_OF_TITLE = {group[0]: gender for gender, groups in TITLES.items() for group in groups}
_SYNONYM_OF = {tuple(name.split()): tuple(names[0].split()) for names in SYNONYMS for name in names}
_NO_NAMES = PRONOUNS | COMMON_WORDS | RANKS | EPITHETS | _TITLE_OF.keys()


def _index_given_names() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """For each given name or nickname, the names that it may be short for, and their genders."""
    full_forms, genders = defaultdict(set), defaultdict(set)
    for gender, groups in GIVEN_NAMES.items():
        for group in groups:
            for word in group:
                full_forms[word].add(group[0])
                genders[word].add(gender)
    return dict(full_forms), dict(genders)


_FULL_FORMS, _GENDERS = _index_given_names()


@dataclass(frozen=True)
class Name:
    """A name without its case, its punctuation and its company suffix.

    Attributes:
        title: One that tells people apart, such as `mrs`.
        has_rank: Whether it has a title that does not, such as `Dr.`.
        is_capitals: Whether it is one word in capitals, and so may be an acronym.
        generation: Such as `jr` or `ii`.
        is_company: Whether it had a company suffix.
        is_of_person: Whether it is a person's, if more than its words tell.
    """

    words: tuple[str, ...]
    title: str | None = None
    gender: str | None = None
    has_rank: bool = False
    is_capitals: bool = False
    generation: str | None = None
    is_company: bool = False
    is_of_person: bool | None = None

    @property
    def is_personal(self) -> bool:
        if self.is_of_person is not None:
            return self.is_of_person
        has_initial = len(self.words) > 1 and len(self.words[0]) == 1 and self.words[0].isalpha()
        return not self.is_company and bool(self.title or self.has_rank or has_initial or self.words[0] in _GENDERS)

    @property
    def is_titled(self) -> bool:
        return self.title is not None or self.has_rank

    @property
    def is_given_name(self) -> bool:
        return len(self.words) == 1 and self.words[0] in _GENDERS and self.is_personal and not self.is_titled

    @property
    def is_titled_surname(self) -> bool:
        return len(self.words) == 1 and (self.has_rank or self.title in SURNAME_TITLES)

    def search_words(self) -> set[str]:
        """Two names that agree share at least one of these."""
        return {*self.words, *full_forms(self.words[0]), *self.acronyms()} - PARTICLES

    def acronyms(self) -> set[str]:
        choices = (self.words, [word for word in self.words if word not in PARTICLES])
        return {"".join(word[0] for word in words) for words in choices if len(words) > 1}


def full_forms(word: str) -> set[str]:
    return _FULL_FORMS.get(word, {word})


def bare(mention: str) -> str:
    """The mention on one line, without its possessive ending or the underscores that stand for italics."""
    return _POSSESSIVE.sub("", " ".join(mention.replace("_", " ").split()))


def name_in(mention: str) -> str:
    """The name that a mention begins with, as in `poor Mr. Hurst, who was asleep`; empty if it is no name."""
    text = bare(mention)
    words = list(_WORD.finditer(text[:200]))
    while len(words) > 1 and _folded(words[0][0]) in EPITHETS and _is_epithet(words[0][0], words[1][0]):
        del words[0]
    name = list(takewhile(lambda word: _is_in_name(word[0]), words))
    while name and (_folded(name[-1][0]) in PARTICLES or name[-1][0] == "."):
        del name[-1]
    follower = words[len(name)][0] if len(name) < len(words) else ","
    if not name or len(name) > _MOST_WORDS or follower not in (",", "(", "who", "himself", "herself"):
        return ""
    is_capitalised = name[0][0][0].isupper() or any(word[0][0].isupper() for word in name[1:])
    return text[name[0].start() : name[-1].end()] if is_capitalised and name[0][0] not in _JOINTS else ""


def read_name(mention: str, common_words: Collection[str] = ()) -> Name | None:
    """None for a mention that is no name, as one of the `common_words` alone is not, even with a capital."""
    spelt = [word for word in _WORD.findall(name_in(mention)) if word != "."]
    words = [_folded(word) for word in spelt]
    is_capitals = len(spelt) == 1 and spelt[0].isupper() and len(words[0]) > 1
    if not words or (len(words) == 1 and words[0] in (PRONOUNS - {"us", "who"} if is_capitals else _NO_NAMES)):
        return None
    if words[0] in PLURAL_TITLES or (len(words) == 1 and words[0] in common_words and not is_capitals):
        return None
    titles = list(takewhile(is_title, words[:-1]))
    words = words[len(titles) :]
    if titles and words[0] in _JOINTS:  # `The King of Spain` describes someone.
        return None
    if "of" in words[2:] and (titles or words[0] in _GENDERS):  # `Ana Lima of Siemens` does not name the company.
        words = words[: words.index("of", 2)]
    endings = list(takewhile(lambda word: word in COMPANY_SUFFIXES or word in GENERATIONS, words[:0:-1]))
    words = words[: len(words) - len(endings)]
    name = Name(
        words=_SYNONYM_OF.get(tuple(words), tuple(words)),
        title=next((_TITLE_OF[word] for word in reversed(titles) if word in _TITLE_OF), None),
        has_rank=not RANKS.isdisjoint(titles),
        is_capitals=is_capitals or (bool(endings) and len(words) == 1 and spelt[0].isupper()),
        generation=next((word for word in endings if word in GENERATIONS), None),
        is_company=not COMPANY_SUFFIXES.isdisjoint(endings),
    )
    return replace(name, gender=_gender(name))


def whole_name(mention: str, is_of_person: bool | None = None) -> Name | None:
    """The name of an entity, which is all of it: `Paris, Texas` is not read as `Paris`."""
    name = read_name(mention) if bare(mention).rstrip(".").endswith(name_in(mention).rstrip(".")) else None
    if name is None or is_of_person is None:
        return name
    if not is_of_person and name.is_titled:  # `King Street` and `General Motors` have no title.
        name = replace(name, words=tuple(map(_folded, name_in(mention).split())), title=None, has_rank=False)
    name = replace(name, is_of_person=is_of_person)
    return replace(name, gender=_gender(name))


def is_title(word: str) -> bool:
    return _folded(word) in _TITLE_OF or _folded(word) in RANKS


def agree(one: Name, other: Name) -> bool:
    """Whether nothing in the two names says that they have different bearers."""
    if _standings_differ(one, other) or _standings_differ(other, one):
        return False
    short, long = sorted((one, other), key=lambda name: len(name.words))
    if is_acronym(short, long):
        return True
    if ("and" in short.words) != ("and" in long.words) and (short.is_personal or long.is_personal):
        return False
    if len(short.words) == 1 and short.words[0] not in long.words:  # It can only be a nickname.
        has_surname = short.is_titled_surname or long.is_titled_surname
        return not has_surname and not {short.title, long.title} & FORMAL_TITLES and _is_within(short, long)
    return _is_within(short, long) and (not short.is_titled_surname or short.words[0] == long.words[-1])


def is_acronym(short: Name, long: Name) -> bool:
    return short.is_capitals and short.words[0] in long.acronyms()


def differ(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other


def combined(names: Iterable[Name]) -> Name:
    """All that some names of one bearer say of it."""
    ordered = sorted(names, key=fullness, reverse=True)
    known = {key: next(filter(None, (getattr(name, key) for name in ordered)), None) for key in ("title", "gender")}
    return replace(ordered[0], title=known["title"], gender=known["gender"])


def fullness(name: Name) -> tuple[int, bool, int]:
    """Orders names by how much they say."""
    return len(name.words), name.title is not None, sum(map(len, name.words))


def _standings_differ(one: Name, other: Name) -> bool:
    """As do those of Mr. and Mrs. Bennet, of Colonel and Mrs. Forster, or of Henry Ford and Ford Corp."""
    if differ(one.gender, other.gender) or differ(one.generation, other.generation):
        return True
    if differ(one.title, other.title):
        return not {one.title, other.title} & LOOSE_TITLES
    if one.is_company and other.is_personal:
        return one.words != other.words or other.is_titled
    return one.has_rank and not one.title and other.title in MARRIED_TITLES and len(other.words) == 1


def _is_within(short: Name, long: Name) -> bool:
    """Whether the words of one stand in the other in their order. Those before a surname may be shortened."""
    if len(short.words) == 1:
        return short.words[0] in long.words or bool(full_forms(short.words[0]) & full_forms(long.words[0]))
    remaining = iter(long.words)
    has_given_names = all(any(_alike(word, other) for other in remaining) for word in short.words[:-1])
    return has_given_names and short.words[-1] in remaining


def _alike(word: str, other: str) -> bool:
    return word == other[0] or other == word[0] or bool(full_forms(word) & full_forms(other))


def _gender(name: Name) -> str | None:
    if not name.is_personal:
        return None
    if name.title:
        return _GENDER_OF_TITLE[name.title]
    genders = _GENDERS.get(name.words[0], set())
    has_given_name = not name.is_titled_surname and "and" not in name.words
    return min(genders) if len(genders) == 1 and has_given_name else None


def _folded(word: str) -> str:
    return word.replace(".", "").casefold()


def _is_epithet(word: str, following: str) -> bool:
    """`Old` is part of `Old Bailey`, but not of `Old Mr. Linton` or `Poor Jane`."""
    following = _folded(following)
    is_known = following in _TITLE_OF or following in _GENDERS or following in EPITHETS
    return word.islower() or is_known or _folded(word) in PRONOUNS | {"the", "poor", "dear"}


def _is_in_name(word: str) -> bool:
    return word[0].isupper() or word[0].isdigit() or word in PARTICLES or word == "." or is_title(word)
