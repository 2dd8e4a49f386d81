"""The caller's own list of who is who."""

from collections.abc import Iterable, Mapping

from .document import DataError
from .english_names import bare

Aliases = Mapping[str, Iterable[str]]


def read_aliases(aliases: Aliases | None) -> dict[str, list[str]]:
    """Each name with all its spellings, itself among them."""
    if not isinstance(aliases, Mapping | None):
        raise DataError('aliases map a name to its other names, as in {"Elizabeth Bennet": ["Lizzy", "Eliza"]}')
    spellings, owners = {}, dict[str, str]()
    for name, others in (aliases or {}).items():
        spellings[name] = [name, *([others] if isinstance(others, str) or not isinstance(others, Iterable) else others)]
        for spelling in spellings[name]:
            if not isinstance(spelling, str) or not bare(spelling):
                raise DataError(f"the aliases of {name!r} must be names, and {spelling!r} is none")
            if (owner := owners.setdefault(bare(spelling).casefold(), name)) != name:
                raise DataError(f"{spelling!r} is an alias of both {owner!r} and {name!r}; list it once")
    return spellings
