"""The only place where HTML is spelt, so that nothing reaches a page unescaped."""

import json
from collections.abc import Sequence
from html import escape

from .printable import printable

_LONGEST_ROW = 12


class Markup(str):
    """Finished HTML. Any other string is text."""


Attribute = str | int | None


def join(*content: str) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(printable(part)) for part in content))


def start_tag(name: str, /, **attributes: Attribute) -> Markup:
    """`class_` is written `class`, and `data_x` `data-x`; attributes that are None or empty are left out."""
    written = (
        f' {key.rstrip("_").replace("_", "-")}="{join(str(value))}"'
        for key, value in attributes.items()
        if value not in (None, "")
    )
    return Markup(f"<{name}{''.join(written)}>")


def end_tag(name: str) -> Markup:
    return Markup(f"</{name}>")


def element(name: str, /, *content: str, **attributes: Attribute) -> Markup:
    return join(start_tag(name, **attributes), *content, end_tag(name))


def data_script(name: str, data: object) -> Markup:
    """JSON for the page's script to read. Without a `<`, nothing in it can end the element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return element("script", Markup(text), id=name, type="application/json")


def folded_row(caption: str, choices: Sequence[Markup]) -> Markup:
    """A named row of controls. Of a long row only the start is shown, and the rest on request."""
    shown, rest = choices[:_LONGEST_ROW], choices[_LONGEST_ROW:]
    more = element("details", element("summary", f"{len(rest):,} more"), element("div", *rest, class_="row"))
    name = element("span", caption, class_="caption")
    return element("div", name, *shown, more if rest else "", class_="row", role="group", aria_label=caption)
