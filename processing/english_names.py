"""Read a name, and say how two names are alike. What that counts for is up to coreference and to graphs."""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex

from .english_lexicon import (
    COMMON_WORDS,
    CONNECTIVES,
    EPITHETS,
    GENERATIONS,
    GIVEN_NAMES,
    KINDS_OF_PLACE,
    LEGAL_FORMS,
    LOOSE_TITLES,
    PARTICLES,
    PRONOUNS,
    RANKS,
    SYNONYMS,
    TITLES,
)
from .spelling import on_one_line, plain_words

_TITLE_OF = {word: group[0] for groups in TITLES.values() for group in groups for word in group}
_GENDER_OF_TITLE = {group[0]: gender for gender, groups in TITLES.items() for group in groups}
_LEGAL_FORM_OF = {word: group[0] for group in LEGAL_FORMS for word in group}
_SYNONYM_OF = {tuple(name.split()): tuple(names[0].split()) for names in SYNONYMS for name in names}
_NO_NAMES = PRONOUNS | COMMON_WORDS | RANKS | EPITHETS | _TITLE_OF.keys()
# For each given name or nickname, the names that it may stand for, and their genders.
_FULL_FORMS: dict[str, dict[str, str]] = {}
for _gender, _group in ((gender, group) for gender, groups in GIVEN_NAMES.items() for group in groups):
    for _word in _group:
        _FULL_FORMS.setdefault(_word, {})[_group[0]] = _gender

_PHRASE = regex.compile(
    r"""
    (?> (?i:\L<epithets>) [ ]
      | (?:\p{Lu}[\w.-]*+\ ){0,3} (?! (?:\L<connectives>|\L<particles>)\  ) \p{Ll}[\p{L}-]*+ [ ]
    )*
    (?P<name> (?P<word> \p{Lu} (?: [\w&.-] | ['’](?![sS]?(?!\w)) )*+ )
              (?: (?:\ ?['’]s)? \ (?: (?:\L<particles>|[&-]) \ )* (?: (?&word) | \d++ ) ){0,7}+ )
    (?: \ ?['’][sS]? )? \ ? (?: $ | [,(] | (?:who|himself|herself)\b )
    """,
    regex.VERBOSE,
    epithets=EPITHETS,
    connectives=CONNECTIVES,
    particles=PARTICLES,
)
INDEFINITE = regex.compile(r"^(?:an?|An?(?!\s\p{Lu}))\s")  # `A young American` is no name.
_BETWEEN_LETTERS = regex.compile(r"(?<=\D) | (?=\D)")
_SURNAME_FIRST = regex.compile(r"((?:\p{Ll}+ )*\p{Lu}[\w'’-]+), (\p{Lu}[\w.-]*(?: \p{Lu}[\w.-]*)?)")


class Likeness(IntEnum):
    """How two names are alike, from least to most."""

    CONFLICT = 0  # Mr. Bennet, Mrs. Bennet; Marie Curie, Pierre Curie; Norvik Inc., Norvik GmbH; Toy Story, Toy Story 2
    NONE = 1
    RELATIVE = 2  # John Adams, John Quincy Adams; Henry, Henry VIII
    INSIDE = 3  # Ireland, Northern Ireland
    START = 4  # Lockhart, Lockhart Industries
    ACRONYM = 5
    GIVEN = 6  # Marta, Marta Olsen; Lizzy, Elizabeth
    SHORT = 7  # Olsen or M. Olsen, and Marta Olsen
    VARIANT = 8  # Darcy, Mr. Darcy; Halden, Halden Inc.
    SAME = 9


class Name(NamedTuple):
    """A name in plain words.

    Attributes:
        whole: All its words.
        words: Those that are left without its titles, its generation and its legal form.
        title: One that tells people apart, such as `mrs`.
        legal_form: Such as `inc`, or the `state` of `State of Texas`.
        generation: Such as `jr`, `ii` or `2`.
        is_capitals: Whether it is one word with several capitals, and so may be an acronym.
    """

    whole: tuple[str, ...]
    words: tuple[str, ...]
    title: str | None
    generation: str | None
    legal_form: str | None
    gender: str | None
    is_personal: bool
    is_capitals: bool

    @property
    def fullness(self) -> tuple[int, int, int]:
        return len(self.words), len(self.whole), sum(map(len, self.words))

    @property
    def plain(self) -> str:
        """What is left of it when spelling is set aside. Names are the same if this is."""
        return self.joined(self.whole)

    def joined(self, words: Iterable[str]) -> str:
        """`Wal-Mart` is `Walmart`, but `Li Na` is not `Lina`, nor `1 5` `15`."""
        return " ".join(words) if self.is_personal else _BETWEEN_LETTERS.sub("", " ".join(words))

    def acronyms(self) -> set[str]:
        choices = (self.whole, self.words, *([w for w in words if w not in PARTICLES] for words in self[:2]))
        return {"".join(word[0] for word in words) for words in choices if len(words) > 1}

    def index_words(self) -> list[str]:
        """Two names that are alike share one of these, so a large cast need not be compared pair by pair."""
        given = sorted(_full_forms(self.words[0]))
        pairs = [f"{first} {self.words[-1]}" for first in (*given, self.words[0][0])]
        return [*pairs, *given, *(word for word in self.words if word not in PARTICLES), *sorted(self.acronyms())]


def name_in(mention: str) -> str:
    """The name at the head of a phrase, as in `his friend Mr. Hurst, who was asleep`; empty if there is none."""
    phrase = _PHRASE.match(on_one_line(mention[:200]))
    name = phrase["name"] if phrase and not INDEFINITE.match(mention) else ""
    return "" if " ".join(plain_words(name)) in _NO_NAMES and name not in ("US", "U.S.", "WHO") else name


@lru_cache(2**14)
def read_name(spelling: str, is_personal: bool | None = None) -> Name:
    """Read all of a spelling as one name. Unless the caller knows, a title or a given name shows it is a person's."""
    if is_personal and (turned := _SURNAME_FIRST.fullmatch(spelling)) and plain_words(turned[2])[0] not in GENERATIONS:
        spelling = f"{turned[2]} {turned[1]}"
    whole = plain_words(spelling) or (spelling,)
    whole = whole[1:] if whole[0] == "the" and whole[1:] else whole
    whole = ("".join(whole),) if all(len(word) == 1 and word.isalpha() for word in whole) else whole  # `U. S.`
    whole = whole if is_personal else _SYNONYM_OF.get(whole, whole)
    forms = [] if is_personal else list(takewhile(_LEGAL_FORM_OF.__contains__, whole[:0:-1]))
    titles = [] if forms or is_personal is False else list(takewhile(is_title, whole[:-1]))
    words = whole[len(titles) : len(whole) - len(forms)]
    generation = words[-1] if words[1:] and (words[-1] in GENERATIONS or words[-1].isdigit()) else None
    words = words[:-1] if generation else words
    if is_personal is None:
        has_given_name = words[0] in _FULL_FORMS or (len(words[0]) == 1 < len(words))
        is_personal = not forms and bool(titles or has_given_name) and not {"and", "of"} & {*words[:2], *words[-2:]}
    title = next((_TITLE_OF[word] for word in reversed(titles) if word in _TITLE_OF), None)
    genders = {*_FULL_FORMS.get(words[0], {}).values()} if is_personal and (words[1:] or not titles) else set()
    gender = _GENDER_OF_TITLE[title] if title else genders.pop() if len(genders) == 1 else None
    is_capitals = len(words) == 1 and sum(map(str.isupper, spelling.removeprefix("The ").partition(" ")[0])) > 1
    legal_form = _LEGAL_FORM_OF[forms[0]] if forms else None
    if not is_personal and words[0] in KINDS_OF_PLACE and words[1:2] == ("of",) and words[2:]:
        legal_form, words = words[0], words[2:]
    return Name(whole, words, title, generation, legal_form, gender, is_personal, is_capitals)


def is_title(word: str) -> bool:
    return word in _TITLE_OF or word in RANKS


def differ(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other


@lru_cache(2**16)
def compare(one: Name, other: Name) -> Likeness:
    if one.whole == other.whole or one.plain == other.plain:
        return Likeness.SAME
    short, long = sorted((one, other), key=lambda name: name.fullness)
    if short.is_capitals and short.words[0] in long.acronyms():
        return Likeness.ACRONYM
    likeness = Likeness.VARIANT if short.words == long.words else _compare_words(short, long)
    if likeness <= Likeness.NONE:
        return likeness
    titles_differ = differ(one.title, other.title) and not {one.title, other.title} & LOOSE_TITLES
    marks = ("gender", "generation", "legal_form")
    if titles_differ or any(differ(getattr(one, mark), getattr(other, mark)) for mark in marks):
        return Likeness.CONFLICT
    if one.generation == other.generation or (likeness in (Likeness.GIVEN, Likeness.SHORT) and not short.words[1:]):
        return likeness
    # `Henry` may be Henry VIII, but a text that has both `Omar Haddad` and `Omar Haddad Jr.` means to tell them apart.
    return Likeness.RELATIVE if likeness == Likeness.VARIANT and not long.words[1:] else Likeness.CONFLICT


def compare_with_all(name: Name, others: Iterable[Name]) -> Likeness:
    """How a name is like the names of one thing: as the likest of them, unless another speaks against it."""
    likenesses = {compare(name, other) for other in others}
    is_doubtful = Likeness.SAME not in likenesses and likenesses & {Likeness.CONFLICT, Likeness.RELATIVE}
    return min(likenesses - {Likeness.NONE}) if is_doubtful else max(likenesses)


def best_spelling(counts: Counter[str]) -> str:
    """Of the names that are like the commonest: not a heading's capitals, a full name if any, and a common one."""
    spellings = sorted(counts)  # A tie must not depend on which was met first.
    if len(spellings) == 1:
        return spellings[0]
    usual = read_name(max(spellings, key=counts.__getitem__))

    def merit(spelling: str) -> tuple[int, ...]:
        name = read_name(spelling)
        is_full = sum(len(word) > 1 for word in name.words) > 1 and "," not in spelling
        is_titled = is_title(name.whole[0])
        weight = 3 if is_full != is_titled else 1  # A surname reads better with its title, a full name without.
        is_alike = usual.is_capitals or compare(name, usual) > Likeness.NONE
        looks = (len(name.words), -len(name.whole), not "".join(filter(str.isalpha, spelling)).isascii())
        return is_alike, not spelling.isupper(), is_full, weight * counts[spelling], *looks

    return max(spellings, key=merit)


def _compare_words(short: Name, long: Name) -> Likeness:
    if short.words[1:] and "".join(short.words) == "".join(long.words):  # As in `J.F. Ek` and `J. F. Ek`.
        return Likeness.VARIANT
    are_people = long.is_personal or (short.is_personal and not long.legal_form and not {"and", "of"} & {*long.words})
    if are_people and (likeness := _compare_people(short, long)) is not None:
        return likeness
    if {*short.words} - PARTICLES == {*long.words} - PARTICLES:  # Miami University is not the University of Miami.
        return Likeness.INSIDE
    if short.words[0] not in long.words or not _stand_in(short.words, long.words, _may_be_clipped):
        return Likeness.CONFLICT if short.words[-1] == long.words[-1] else Likeness.NONE
    is_start = all(map(_may_be_clipped, short.words, long.words)) and "and" not in long.words[len(short.words) :][:1]
    return Likeness.START if is_start else Likeness.INSIDE


def _compare_people(short: Name, long: Name) -> Likeness | None:
    """By given names and surnames, if those decide it."""
    may_be_given = not short.words[1:] and short.title != "mr" and len(long.words[0]) > 1
    if may_be_given and _may_be_given_name(short.words[0], long.words[0]):
        return Likeness.GIVEN
    if short.words == long.words[-len(short.words) :] and (not short.words[1:] or short.words[0] in PARTICLES):
        return Likeness.SHORT
    if short.words == ("".join(word[0] for word in long.words[:-1]), long.words[-1]):  # `J.F. Ek`
        return Likeness.SHORT
    if short.words[1:] and short.words[-1] == long.words[-1]:
        has_other_middle_name = 2 < len(short.words) < len(long.words)
        if has_other_middle_name or not _stand_in(short.words[:-1], long.words[:-1], _may_be_given_name):
            return Likeness.CONFLICT
        return Likeness.SHORT if len(short.words) == len(long.words) else Likeness.RELATIVE
    if short.words[1:] and short.words[0] == long.words[0] and short.words[-1] not in long.words:
        return Likeness.CONFLICT  # Else `Jane` would lead from Jane Austen to Jane Bennet.
    return None


def _stand_in(words: Iterable[str], others: Iterable[str], are_alike: Callable[[str, str], bool]) -> bool:
    """Whether the words are among the others, in their order."""
    remaining = iter(others)
    return all(any(are_alike(word, other) for other in remaining) for word in words)


def _may_be_given_name(word: str, other: str) -> bool:
    return word == other[0] or other == word[0] or not _full_forms(word).isdisjoint(_full_forms(other))


def _may_be_clipped(word: str, other: str) -> bool:
    """As `Tech` and `Techs` are from `Technologies`."""
    return word == other or (len(word) > 3 and other.startswith(word.removesuffix("s")))


def _full_forms(word: str) -> set[str]:
    return {*_FULL_FORMS.get(word, [word])}
