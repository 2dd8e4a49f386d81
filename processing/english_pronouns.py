"""Write a name where a pronoun or a description stood, so that the sentence stays English."""

import regex

_POSSESSIVE = regex.compile(r"(?i)his|hers|its|theirs?|.+(['’]s|s['’])")
# After the object `her` comes punctuation or a function word; after the possessive, a noun phrase.
_ENDS_OBJECT = regex.compile(
    r"\s*($|[^\w\s\"“]|(an?|the|that|this|some|and|but|or|to|in|on|at|by|for|from|with|as|if|up|out|about|into|again"
    r"|away|when|because|so|what|how|why|there|here|yesterday|today)\b)"
)
_DETERMINER = regex.compile(r"(The|An?|This|That|These|Those|His|Her|Its|Their|My|Our|Your|Some)\s")


def in_place_of(text: str, start: int, end: int, name: str) -> str:
    """The name in the case of the words `text[start:end]`, and with their possessive ending."""
    words = text[start:end]
    if words[0].isupper():
        name = name[0].upper() + name[1:]
    elif _DETERMINER.match(name):
        name = name[0].lower() + name[1:]
    if _POSSESSIVE.fullmatch(words) or (words.lower() == "her" and not _ENDS_OBJECT.match(text, end)):
        return name + ("'" if name.endswith("s") and words.lower().startswith("their") else "'s")
    return name
