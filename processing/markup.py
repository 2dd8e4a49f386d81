"""The marks of Markdown, HTML and quoted mail, which are no part of a name and hide no sentence's end."""

import regex

_PARAGRAPH_END = "\u2029"
_BLOCK_TAGS = "p|div|br|hr|li|ul|ol|tr|td|th|table|h[1-6]|blockquote"
# A tag with attributes stays, since it may hold an address or a name that the caller is looking for.
_MARKUP = regex.compile(
    rf"""
      ^ (?P<blank> \h{{0,3}} (?: >\h? )++ ) (?!\d)          # a quoted line, but not `> 5 mg`
    | ^ \h{{0,3}} (?P<stop> \#{{1,6}} ) \h (?= [^\r\n]*+ (?P<stop> [\r\n] )? )
    | (?P<stop> </? (?i:{_BLOCK_TAGS}) \h?/?> )
    | (?P<blank> </? (?i: a|b|i|u|em|strong|span|mark|small|code ) > )
    | (?<![\w*]) (?! __\p{{Ll}}+__ )                        # emphasis, but not `__init__`
      (?P<blank> (?P<mark> \*{{1,3}}+ | _{{1,3}}+ ) )
      (?= [^\s*_] [^*_]{{0,300}}+ (?<=\S) (?P<blank> (?P=mark) ) (?![\w*]) )
    """,
    regex.VERBOSE | regex.MULTILINE,
)


def without_markup(text: str) -> str:
    """The text with white space in place of its markup, so that every offset stays as it is."""
    marks = sorted(
        (start, end, filler)
        for match in _MARKUP.finditer(text)
        for group, filler in (("blank", " "), ("stop", _PARAGRAPH_END))
        for start, end in match.spans(group)
    )
    parts, done = [], 0
    for start, end, filler in marks:
        if start >= done:
            parts += [text[done:start], filler.ljust(end - start)]
            done = end
    return "".join([*parts, text[done:]])
