"""Make clusters from the model's antecedents and the names of the mentions.

A mention joins its likeliest cluster, or starts one. The model gives each choice a probability, which is multiplied
by a factor for each thing that the names say of it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

import regex

from .aliases import Aliases, Owners, owners_of
from .document import Document, Span
from .english_lexicon import GENDER_OF_PRONOUN, GENDER_OF_ROLE, PRONOUNS
from .english_names import Likeness, Name, best_spelling, compare_with_all, differ, name_in, read_name
from .examples import Link
from .spelling import on_one_line, plain_words

Options = Iterable[tuple[int, float]]  # A mention's antecedents, itself for none, and their probabilities.

# By how a name is like those of a cluster: for people, and for other things. The factors were fitted to the train and
# dev sets of LitBank and OntoGUM. Those that keep names apart were then made stronger, since one error breeds more.
_OF_LIKENESS = {
    Likeness.CONFLICT: (1e-5, 0.002),
    Likeness.NONE: (1e-4, 0.2),
    Likeness.RELATIVE: (0.3, 0.02),
    Likeness.INSIDE: (1, 0.1),
    Likeness.START: (10, 0.15),
    Likeness.ACRONYM: (2e4, 2e4),
    Likeness.GIVEN: (5, 5),
    Likeness.SHORT: (15, 15),
    Likeness.VARIANT: (15, 15),
    Likeness.SAME: (60, 2),
}
_NAME_OF_OTHER_GENDER, _PRONOUN_OF_OTHER_GENDER = 5e-5, 0.05
_WIFE, _WIFE_OF_ANOTHER = 0.1, 0.001  # Mrs. Bennet and Elizabeth Bennet; and if the text has a Mr. Bennet too.
_FULLER_LATER = 0.007  # Mr. Wilcox, and then Charles Wilcox. A text gives a full name before it shortens it.
_NICKNAME = 50  # Lizzy and Elizabeth, which the model does not know to be one name.
_FAR = 1e4  # The same name after so long that the model has lost sight of it.
_SIGHT = 10_000  # Characters.
_LEAST_PROBABILITY = 1e-4  # Also that of a cluster which the model did not consider.
_REACH_OF_A_PRONOUN = 96  # Mentions. Without a limit, a long text's main character draws every pronoun.
_NAMESAKES = 8  # How many of the latest clusters with a word in their name are tried for another name with it.
_POSSESSIVE = regex.compile(r"\s?['’][sS]?$")
_MISTER = regex.compile(r"\bMr\.?\s(\p{Lu}\w+)")
_BEFORE_A_PLACE = regex.compile(r"(?ri)\b(?:in|near)\s")


class _Reading(NamedTuple):
    """What the words of a mention say. `alias` is what the caller listed it under."""

    span: Span
    name: Name | None
    gender: str | None
    alias: str | None
    is_pronoun: bool
    has_mister: bool


@dataclass(eq=False)
class _Cluster:
    """The number of its first mention, the span of its last name, and what its mentions have said."""

    first: int
    last_name: Span | None = None
    names: set[Name] = field(default_factory=set)
    genders: Counter[str] = field(default_factory=Counter)
    alias: str | None = None


def link_by_name(
    document: Document, mentions: Sequence[Span], options: Iterable[Options], aliases: Aliases | None
) -> list[tuple[Link, float]]:
    """A link from each mention, in the model's order, to the first of its cluster; and its probability."""
    linker, links = _Linker(), list[tuple[Link, float]]()
    for mention, antecedents in zip(_read(document, mentions, aliases), options, strict=True):
        weights = linker.weigh(mention, antecedents)
        cluster = max(weights, key=weights.__getitem__)
        linker.add(mention, cluster)
        links.append((Link(len(links), cluster.first), weights[cluster] / sum(weights.values())))
    return links


def cluster_names(document: Document, aliases: Aliases | None = None) -> list[str]:
    """For each cluster: the caller's name for it, its fullest name, its first description, or its first pronoun."""
    owners = owners_of(aliases)
    return [_best_name(list(map(document.text_of, cluster)), owners) for cluster in document.clusters]


class _Linker:
    """Takes the mentions in the model's order."""

    def __init__(self) -> None:
        self._clusters: list[_Cluster] = []
        self._listed: dict[str | None, _Cluster] = {}
        self._by_word: defaultdict[str, deque[_Cluster]] = defaultdict(lambda: deque(maxlen=_NAMESAKES))

    def weigh(self, mention: _Reading, options: Options) -> dict[_Cluster, float]:
        if mention.alias in self._listed:
            return {self._listed[mention.alias]: 1.0}
        number = len(self._clusters)
        new, words = _Cluster(number), mention.name.index_words() if mention.name else ()
        totals = dict.fromkeys([new, *(cluster for word in words for cluster in self._by_word[word])], 0.0)
        for antecedent, probability in options:
            if not mention.is_pronoun or number - antecedent <= _REACH_OF_A_PRONOUN:
                cluster = new if antecedent == number else self._clusters[antecedent]
                totals[cluster] = totals.get(cluster, 0.0) + probability
        allowed = (cluster for cluster in totals if not differ(mention.alias, cluster.alias))
        return {each: (totals[each] + _LEAST_PROBABILITY) * prod(_factors(mention, each)) for each in allowed}

    def add(self, mention: _Reading, cluster: _Cluster) -> None:
        self._clusters.append(cluster)
        if mention.gender:
            cluster.genders[mention.gender] += 1
        if mention.alias:
            cluster.alias, self._listed[mention.alias] = mention.alias, cluster
        if mention.name:
            cluster.last_name = mention.span
            cluster.names.add(mention.name)
            for namesakes in map(self._by_word.__getitem__, mention.name.index_words()):
                if cluster in namesakes:
                    namesakes.remove(cluster)
                namesakes.append(cluster)


def _factors(mention: _Reading, cluster: _Cluster) -> Iterator[float]:
    name, gender = mention.name, max(cluster.genders, key=cluster.genders.__getitem__, default=None)
    if differ(mention.gender, gender):
        yield _NAME_OF_OTHER_GENDER if name else _PRONOUN_OF_OTHER_GENDER
    if not name or not cluster.last_name:
        return
    likeness, names = compare_with_all(name, cluster.names), (name, *cluster.names)
    of_people, of_things = _OF_LIKENESS[likeness]
    yield of_people if gender or any(each.is_personal for each in names) else of_things
    if likeness == Likeness.GIVEN and all(each.words[0] != name.words[0] for each in cluster.names):
        yield _NICKNAME
    if likeness in (Likeness.SHORT, Likeness.VARIANT):
        titles = {each.title for each in names if not each.words[1:]}
        if "mrs" in titles or ("miss" in titles and likeness == Likeness.VARIANT):
            yield _WIFE_OF_ANOTHER if mention.has_mister or likeness == Likeness.VARIANT else _WIFE
        elif titles - {None} and all(len(each.words) < len(name.words) for each in cluster.names):
            yield _FULLER_LATER
    if likeness == Likeness.SAME and mention.span.start - cluster.last_name.end > _SIGHT:
        yield _FAR


def _read(document: Document, mentions: Iterable[Span], aliases: Aliases | None) -> Iterator[_Reading]:
    owners = owners_of(aliases)
    misters = {word for match in _MISTER.finditer(document.text) for word in plain_words(match[1])}
    for span in mentions:
        words = document.text_of(span)
        spelling = name_in(words)
        is_place = _BEFORE_A_PLACE.match(document.text, 0, span.start) and spelling == words and " " not in words
        name = read_name(spelling, False if is_place else None) if spelling else None
        role = words.partition(spelling)[0].split()[-1:] if name else [words.lower()]  # As in `her son Luis`.
        gender = (name and name.gender) or (GENDER_OF_ROLE if name else GENDER_OF_PRONOUN).get("".join(role))
        is_pronoun, has_mister = not name and words.lower() in PRONOUNS, name is not None and name.words[-1] in misters
        yield _Reading(span, name, gender, _alias_of(words, owners), is_pronoun, has_mister)


def _best_name(mentions: Sequence[str], owners: Owners) -> str:
    if alias := next(filter(None, (_alias_of(mention, owners) for mention in mentions)), None):
        return alias
    if names := Counter(filter(None, map(name_in, mentions))):
        return best_spelling(names)
    descriptions = (_POSSESSIVE.sub("", on_one_line(mention)) for mention in mentions)
    return next((words for words in descriptions if words and words.lower() not in PRONOUNS), mentions[0])


def _alias_of(mention: str, owners: Owners) -> str | None:
    spellings = (mention, _POSSESSIVE.sub("", mention), name_in(mention)) if owners else ()
    return next(filter(None, (owners.get(plain_words(spelling)) for spelling in spellings)), None)
