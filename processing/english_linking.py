"""Make clusters from the model's antecedents, keeping different names apart and the names of one bearer together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .aliases import Aliases
from .document import Document, Span
from .english_cast import Bearer, Cast
from .english_lexicon import GENDER_OF_PRONOUN, PRONOUNS
from .english_names import agree, bare, differ, fullness, name_in, read_name
from .examples import Link

Options = Iterable[tuple[int, float]]  # A mention's antecedents, itself for none, and their probabilities.

# What is left of a cluster's probability if it has another gender, or another name that is no person's.
_OTHER_GENDER, _OTHER_NAME = 0.1, 0.005
# The model sees a name that came fewer mentions ago than this, and may have its reasons for not linking it.
_IN_SIGHT = 200
# In a book, the many distant mentions of its heroine would otherwise draw every `she` to her.
_REACH_OF_A_PRONOUN = 96


def link_by_name(
    document: Document, mentions: Sequence[Span], options: Iterable[Options], aliases: Aliases | None
) -> list[tuple[Link, float]]:
    """A link from each mention, in the model's order, to the first of its cluster; and its probability."""
    texts = list(map(document.text_of, mentions))
    cast = Cast.in_text(document.text, texts, aliases)
    bearers = list(map(cast.bearer_of, texts))
    inner = _inner_names(mentions, bearers)
    linker, scores = _Linker(cast), []
    for number, (text, bearer, antecedents) in enumerate(zip(texts, bearers, options, strict=True)):
        if not bearer and text.lower() in PRONOUNS:
            antecedents = [option for option in antecedents if number - option[0] <= _REACH_OF_A_PRONOUN]
        scores.append(linker.add(bearer, GENDER_OF_PRONOUN.get(text.lower()), antecedents, number in inner))
    return [(Link(number, linker.cluster_of(number).first), score) for number, score in enumerate(scores)]


@dataclass(eq=False)
class _Cluster:
    """The numbers of its first and last mention, its names, and the genders of its pronouns."""

    first: int
    last: int
    bearers: list[Bearer] = field(default_factory=list)
    pronouns: Counter[str] = field(default_factory=Counter)
    merged_into: "_Cluster | None" = None

    def current(self) -> "_Cluster":
        cluster = self
        while cluster.merged_into:
            cluster = cluster.merged_into
        return cluster

    @property
    def gender(self) -> str | None:
        named = next(filter(None, (bearer.name.gender for bearer in self.bearers)), None)
        return named or max(self.pronouns, key=self.pronouns.__getitem__, default=None)

    @property
    def bearer(self) -> Bearer | None:
        """That of the name which says most."""
        return max(self.bearers, key=lambda bearer: (bool(bearer.alias), fullness(bearer.name)), default=None)

    def absorb(self, other: "_Cluster") -> None:
        if other is not self:
            self.first, self.last = min(self.first, other.first), max(self.last, other.last)
            self.bearers += [bearer for bearer in other.bearers if bearer not in self.bearers]
            self.pronouns += other.pronouns
            other.merged_into = self


@dataclass
class _Linker:
    """Takes the mentions in order. A bearer's home is the cluster in which it was last named."""

    cast: Cast
    clusters: list[_Cluster] = field(default_factory=list)
    homes: dict[Bearer, _Cluster] = field(default_factory=dict)

    def cluster_of(self, mention: int) -> _Cluster:
        return self.clusters[mention].current()

    def add(self, bearer: Bearer | None, gender: str | None, options: Options, is_inner: bool) -> float:
        """Put the next mention in its likeliest cluster, and return the probability of that."""
        number = len(self.clusters)
        own = _Cluster(number, number, [bearer] if bearer else [], Counter([gender] if gender else []))
        self.clusters.append(own)
        # A name that the model would start a cluster with goes home, however far away that is.
        home = self._home(bearer, number) if bearer and not is_inner else None
        totals = self._totals(options, own, home or own)
        chosen = max(totals, key=totals.__getitem__)
        probability = totals[chosen]
        if home and bearer and chosen is not home and not bearer.is_ambiguous:
            home.absorb(chosen)
            chosen, probability = home, probability + totals[home]
        chosen.absorb(own)
        if bearer and not is_inner:
            self.homes[bearer] = chosen
        return probability / sum(totals.values()) if probability else 1.0

    def _home(self, bearer: Bearer, mention: int) -> _Cluster | None:
        home = self.homes[bearer].current() if bearer in self.homes else None
        is_known = bearer.name.is_personal or bearer.alias or len(bearer.forms) > 1
        return home if home and (is_known or home.pronouns or mention - home.last > _IN_SIGHT) else None

    def _totals(self, options: Options, own: _Cluster, alone: _Cluster) -> defaultdict[_Cluster, float]:
        """The probability of each cluster, less what its name and gender cost. With no antecedent it is `alone`."""
        totals: defaultdict[_Cluster, float] = defaultdict(float, {alone: 0.0})
        for antecedent, probability in options:
            totals[alone if antecedent == own.first else self.cluster_of(antecedent)] += probability
        for cluster in totals.keys() - {alone}:
            totals[cluster] *= self._fit(own if own.bearer and own.bearer.is_ambiguous else alone, cluster)
        return totals

    def _fit(self, one: _Cluster, other: _Cluster) -> float:
        if one.bearer and other.bearer and not self.cast.may_be_one(one.bearer, other.bearer):
            # A place or a company can have a name that no rule foresees, but only the first use of it is in doubt.
            is_sure = other.gender or any(b.name.is_personal or b.alias for b in (one.bearer, other.bearer))
            return 0.0 if is_sure or one.bearer in self.homes else _OTHER_NAME
        return _OTHER_GENDER if differ(one.gender, other.gender) else 1.0


def _inner_names(mentions: Sequence[Span], bearers: Sequence[Bearer | None]) -> set[int]:
    """The names inside a longer mention of their bearer, as in `Ana, who left`. They mention nobody a second time."""
    inner, ends = set(), dict[Bearer, int]()
    for number in sorted(range(len(mentions)), key=lambda number: (mentions[number].start, -mentions[number].end)):
        if (bearer := bearers[number]) and mentions[number].end <= ends.get(bearer, 0):
            inner.add(number)
        elif bearer:
            ends[bearer] = mentions[number].end
    return inner


_MANY = 100  # Among this many names, one that occurs once is likely a span that ran on.


def cluster_names(document: Document, aliases: Aliases | None = None) -> list[str]:
    """For each cluster: the caller's name for it, its fullest name, its first description, or its first pronoun."""
    clusters = [list(map(document.text_of, cluster)) for cluster in document.clusters]
    cast = Cast.in_text(document.text, [mention for cluster in clusters for mention in cluster], aliases)
    return [_best_name(cluster, cast) for cluster in clusters]


def _best_name(mentions: Sequence[str], cast: Cast) -> str:
    if alias := next((bearer.alias for m in mentions if (bearer := cast.bearer_of(m)) and bearer.alias), None):
        return alias
    if names := Counter(name_in(mention) for mention in mentions if cast.name_of(mention)):
        return best_spelling(names)
    return next((bare(m) for m in mentions if bare(m).lower() not in PRONOUNS and bare(m)), mentions[0])


def best_spelling(counts: Counter[str]) -> str:
    """Of the names that agree with the commonest: not a heading's capitals, a full name if any, and a common one."""
    usual = read_name(counts.most_common(1)[0][0])

    def merit(spelling: str) -> tuple[int, ...]:
        name = read_name(spelling)
        if not name or not usual:
            return False, not spelling.isupper(), counts[spelling]
        is_slip = counts[spelling] == 1 and counts.total() > _MANY
        is_full = sum(len(word) > 1 for word in name.words) > 1 and not is_slip
        weight = 3 if is_full != name.is_titled else 1  # A surname reads better with its title, a full name without.
        return agree(name, usual), not spelling.isupper(), is_full, weight * counts[spelling], -len(spelling)

    return max(counts, key=merit)
