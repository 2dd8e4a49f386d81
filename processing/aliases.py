"""The caller's own list of who is who."""

from collections.abc import Iterable, Mapping

from .document import DataError
from .spelling import plain_words

Aliases = Mapping[str, Iterable[str]]
Owners = Mapping[tuple[str, ...], str]  # The plain words of each spelling, and the name that it is listed under.


def read_aliases(aliases: Aliases | None) -> dict[str, list[str]]:
    """Each name with all its spellings, itself among them."""
    if not isinstance(aliases, Mapping | None):
        raise DataError('aliases map a name to its other names, as in {"Elizabeth Bennet": ["Lizzy", "Eliza"]}')
    spellings, owners = {}, dict[tuple[str, ...], str]()
    for name, others in (aliases or {}).items():
        listed = [name, *([others] if isinstance(others, str) or not isinstance(others, Iterable) else others)]
        for spelling in listed:
            if not isinstance(spelling, str) or not plain_words(spelling):
                raise DataError(f"the aliases of {name!r} must be names, and {spelling!r} is none")
            if (owner := owners.setdefault(plain_words(spelling), name)) != name:
                raise DataError(f"{spelling!r} is an alias of both {owner!r} and {name!r}; list it once")
        spellings[name] = list(dict.fromkeys(listed))
    return spellings


def owners_of(aliases: Aliases | None) -> Owners:
    return {plain_words(spelling): name for name, listed in read_aliases(aliases).items() for spelling in listed}
