"""The only place where HTML is spelt, so that nothing reaches a page unescaped."""

from html import escape

from .printable import printable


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
