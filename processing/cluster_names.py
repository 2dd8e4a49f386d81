"""The best name to show for each cluster."""

from collections import Counter
from collections.abc import Sequence

from .cast import Aliases, Cast
from .document import Document
from .lexicon import PRONOUNS
from .proper_names import agree, bare, name_in, read_name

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
