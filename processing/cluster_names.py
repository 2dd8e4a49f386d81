"""The best name to show for each cluster."""

from collections import Counter
from collections.abc import Sequence

from .cast import Aliases, Cast
from .document import Document
from .lexicon import PRONOUNS
from .proper_names import Name, agree, bare, name_in


def cluster_names(document: Document, aliases: Aliases | None = None) -> list[str]:
    """For each cluster: the caller's name for it, its fullest name, its first description, or its first pronoun."""
    clusters = [list(map(document.text_of, cluster)) for cluster in document.clusters]
    cast = Cast(document.text, [mention for cluster in clusters for mention in cluster], aliases)
    return [_best_name(cluster, cast) for cluster in clusters]


def _best_name(mentions: Sequence[str], cast: Cast) -> str:
    if alias := next((bearer.alias for m in mentions if (bearer := cast.bearer_of(m)) and bearer.alias), None):
        return alias
    names: dict[str, Name] = {name_in(m): name for m in mentions if (name := cast.name_of(m))}
    if not names:
        return next((bare(m) for m in mentions if bare(m).lower() not in PRONOUNS and bare(m)), mentions[0])
    counts = Counter(name_in(mention) for mention in mentions)
    usual = names[max(names, key=counts.__getitem__)]

    def merit(spelling: str) -> tuple[object, ...]:
        """A given name with a surname is enough; among those, the commonest. Headings are in capitals."""
        name = names[spelling]
        return agree(name, usual), len(name.words) > 1, not spelling.isupper(), counts[spelling], -len(spelling)

    return max(names, key=merit)
