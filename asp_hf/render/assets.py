"""Builds a self-contained page from the styles and scripts that lie beside this file."""

from collections.abc import Sequence
from importlib.resources import files
from string import Template

from .markup import Markup, join


def whole_page(title: str, body: Markup, *, styles: Sequence[str], scripts: Sequence[str]) -> str:
    return Template(_read("page.html")).substitute(
        title=join(title),
        style=_read("theme.css", *styles),
        body=body,
        script=_read("dom.js", *scripts),
    )


def _read(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)
