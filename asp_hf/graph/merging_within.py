"""Which names of one type in one document mean one thing. They merge on evidence, and stay apart in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import regex

from ..processing.document import Span
from ..processing.english_lexicon import BODY_LABELS, FEATURES_OF_THE_EARTH, PLACE_LABELS
from ..processing.english_names import Likeness, Name, compare_with_all

_CROWD = 16  # A word that more things have in their names tells nothing, and comparing them all would take too long.
_NEAR = 1000  # Characters.
_OTHERWISE = regex.compile(
    r"""["”]? (?: \s?\(\s? | ,\sor\s | ,?\s\(?(?P<stated> (?:also|better)\sknown\sas )\s ) (?:the\s)? ["“]?""",
    regex.VERBOSE,
)


class Use(NamedTuple):
    """An entity, with the numbers of its sentence and of the cluster that coreference put it in."""

    span: Span
    name: Name
    sentence: int
    cluster: int | None


@dataclass(eq=False)
class Group:
    """The uses that mean one thing. The `doubtful` ones, name by name, share a sentence with another of its names."""

    alias: str | None = None
    uses: list[Use] = field(default_factory=list)
    doubtful: list[list[Use]] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    sentences: set[int] = field(default_factory=set)


def merge_names(text: str, label: str, uses: Sequence[Use], aliases: Mapping[Name, str]) -> list[Group]:
    """Group the uses, which are in reading order. The `aliases` say what the caller listed a name under."""
    by_name = defaultdict(list)
    for use in uses:
        by_name[use.name.plain].append(use)
    merger, definitions = _Merger(text, label), dict(_definitions(text, uses))
    # From the fullest to the shortest, so that a short name meets all that it could be short for.
    for same in sorted(by_name.values(), key=lambda same: same[0].name.fullness, reverse=True):
        alias = next((aliases[use.name] for use in same if use.name in aliases), None)
        if known := merger.by_alias.get(alias) if alias else merger.by_name.get(definitions.get(same[0].name.plain)):
            merger.join(known, same)
        else:
            merger.place(same, alias)
    return merger.groups


class _Merger:
    def __init__(self, text: str, label: str) -> None:
        self.groups: list[Group] = []
        self.by_name: dict[str | None, Group] = {}
        self.by_alias: dict[str | None, Group] = {}
        self._text, self._label = text, label
        self._by_word: defaultdict[str, dict[Group, None]] = defaultdict(dict)
        self._by_cluster: defaultdict[int | None, dict[Group, None]] = defaultdict(dict)

    def place(self, uses: Sequence[Use], alias: str | None) -> None:
        """A name that fits one group joins it if the text or the model says so. Among several, the model chooses."""
        name, new = uses[0].name, Group()
        near = [self._by_word[word] for word in name.index_words()] + [self._by_cluster[use.cluster] for use in uses]
        others = dict.fromkeys(group for groups in near if len(groups) <= _CROWD for group in groups)
        likenesses = {group: compare_with_all(name, group.names) for group in others if not (alias and group.alias)}
        fitting = [group for group, likeness in likenesses.items() if likeness > Likeness.NONE]
        chosen: dict[Group, list[Use]] = defaultdict(list)
        for use in uses:
            linked = [group for group in fitting if group in self._by_cluster[use.cluster]]
            chosen[linked[0] if len(linked) == 1 else new].append(use)
        if len(linked := list(chosen.keys() - {new})) == 1 and len(chosen[linked[0]]) > len(chosen.get(new, ())):
            chosen = {linked[0]: list(uses)}
        elif len(fitting) == 1 and len(namesakes := self._by_word[name.words[-1]]) <= _CROWD:
            (only,) = fitting
            has_rival = any(likenesses.get(group) == Likeness.CONFLICT for group in namesakes)
            if only in chosen or (not has_rival and self._is_evident(uses[0], only.uses[0], likenesses[only])):
                chosen = {only: list(uses)}
        for group, some in chosen.items():
            home = group if group is not new and self._may_join(some, group, likenesses[group]) else new
            home.alias = home.alias or alias
            self.join(home, some, may_be_doubtful=not alias and likenesses.get(home) != Likeness.ACRONYM)

    def join(self, group: Group, uses: Sequence[Use], may_be_doubtful: bool = False) -> None:
        name, sentences = uses[0].name, {use.sentence for use in uses}
        if not group.uses:
            self.groups.append(group)
        if may_be_doubtful and name not in group.names and not group.sentences.isdisjoint(sentences):
            group.doubtful.append(list(uses))
        else:
            group.uses += uses
        group.names.append(name)
        group.sentences |= sentences
        self.by_name[name.plain] = self.by_alias[group.alias] = group
        for word in name.index_words():
            self._by_word[word][group] = None
        for cluster in {use.cluster for use in uses} - {None}:
            self._by_cluster[cluster][group] = None

    def _is_evident(self, short: Use, full: Use, likeness: Likeness) -> bool:
        """Whether the text alone shows that a name is short for the only one that it fits, by their first uses."""
        is_near = abs(short.span.start - full.span.start) < _NEAR
        if likeness == Likeness.GIVEN:
            return short.name.words[0] == full.name.words[0] and is_near
        if likeness == Likeness.START:
            return full.name.legal_form is not None or self._is_qualified(short, full)
        if likeness == Likeness.INSIDE:
            return full.name.words[-1] == short.name.words[-1] and "of" not in full.name.words and is_near
        return likeness >= Likeness.ACRONYM and not (likeness == Likeness.SHORT and short.name.title)

    def _may_join(self, uses: Sequence[Use], group: Group, likeness: Likeness) -> bool:
        """Part of a name often names something else, as `Ireland` and `cancer` do. So does one beside the whole."""
        if likeness == Likeness.INSIDE and self._label not in BODY_LABELS:
            return False
        if likeness == Likeness.RELATIVE and not uses[0].name.is_personal:
            return False
        if likeness == Likeness.START:
            is_term = any(self._text[use.span.start : use.span.end].islower() for use in (uses[0], group.uses[0]))
            if is_term or (self._label in PLACE_LABELS and not self._is_qualified(uses[0], group.uses[0])):
                return False
        is_seldom = 2 * sum(use.sentence in group.sentences for use in uses) < min(len(uses), len(group.uses))
        return is_seldom or likeness == Likeness.ACRONYM or (group.names[0].is_personal and likeness >= Likeness.GIVEN)

    def _is_qualified(self, short: Use, full: Use) -> bool:
        """As in `Trinity College` and `Trinity College, Cambridge`, or `Gaza` and `Gaza Strip`."""
        is_feature = full.name.words[:-1] == short.name.words and full.name.words[-1] in FEATURES_OF_THE_EARTH
        return is_feature or self._text.startswith(
            ",", full.span.start + short.span.end - short.span.start, full.span.end
        )


def _definitions(text: str, uses: Sequence[Use]) -> Iterator[tuple[str, str]]:
    """The shorter and the fuller name in `Social Democrats (SPD)` and in `Sam Clemens, better known as Mark Twain`."""
    for one, other in pairwise(uses):
        if one.span.end < other.span.start and (between := _OTHERWISE.fullmatch(text, one.span.end, other.span.start)):
            short, long = sorted((one.name, other.name), key=lambda name: name.fullness)
            letters, initials = short.words[0], [word[0] for word in long.words]
            shared = sum(letter in initials for letter in letters)
            if between["stated"] or (short.is_capitals and shared > 1 and 2 * shared >= len(letters)):
                yield short.plain, long.plain
