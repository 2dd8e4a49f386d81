"""The first home of `resolve_pronouns`, which programs still import from here."""

from .applications.pronouns import Mention, resolve_pronouns

__all__ = ["Mention", "resolve_pronouns"]
