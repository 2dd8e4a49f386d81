"""CoNLL-U, with coreference as CorefUD's `Entity=` brackets and entities as tags in the last column, MISC.

The rows are split here rather than by the `conllu` package, which has no line numbers and does not parse the brackets.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

from ...processing.document import Document
from ..tags import STANDARD, are_bare_labels, is_tag, spans_from_bare_labels
from ..text_file import Line, TextFile
from ..tokenized import Tokenized, WordSpan
from .brackets import Bracket, BracketMatcher
from .cells import Row, split_cells
from .conll import NEW_DOCUMENT
from .layout import Sample

_WIDTH = 10
_ROW_ID = re.compile(r"\d++(?:(?P<kind>[-.])\d*+)?")
_SPEAKER = re.compile(r"#\s*+speaker\s*+=\s*+(?P<name>.*\S)")
_ENTITY_FIELDS = re.compile(r"#\s*+global\.Entity\s*+=\s*+(?P<fields>\S+)")
_DISCONTINUOUS = re.compile(r"\[(?P<part>\d+)/\d+\]$")
_TAG_KEY = re.compile(r"(?i)ner?|name|named_?entity|ent(?:ity)?|(?:ner?_?)?(?:tag|label)|bio|iob2?")


def recognises(file: TextFile) -> bool:
    if not any(map(_ROW_ID.match, file.sample)):
        return False
    columns = Sample([Row(number, split_cells(line), line) for number, line in enumerate(file.sample)]).columns
    return len(columns) == _WIDTH and all(map(_ROW_ID.fullmatch, columns[0])) and "_" in chain(*columns)


def read(file: TextFile) -> Iterator[Document]:
    """One document for each `# newdoc`; a file without any is one document."""
    fields: list[str] = []
    for lines in _split_documents(file):
        declared = filter(None, (_ENTITY_FIELDS.match(line.text) for line in lines))
        fields = next((match["fields"].split("-") for match in declared), fields)
        document = _read_body(file, lines, fields)
        if any(document.sentences):
            yield document.to_document_from(file.where(lines[0].number))


def _split_documents(file: TextFile) -> Iterator[list[Line]]:
    lines: list[Line] = []
    for line in file:
        if NEW_DOCUMENT.match(line.text):
            yield lines
            lines = []
        lines.append(line)
    yield lines


def _read_body(file: TextFile, lines: list[Line], fields: list[str]) -> Tokenized:
    document = Tokenized(sentences=[[]])
    matcher = BracketMatcher(file)
    attributes: defaultdict[str, dict[int, str]] = defaultdict(dict)
    speaker = None
    for number, line in lines:
        if not line.strip():
            document.sentences.append([])
            speaker = None
        elif match := NEW_DOCUMENT.match(line):
            document.id = match["id"]
        elif match := _SPEAKER.match(line):
            speaker = match["name"]
        elif not line.startswith("#"):
            word, misc = _parse_row(file, number, line)
            start = len(document.speakers)
            brackets = "" if is_tag(misc.get("Entity", "O")) else misc.pop("Entity")
            if word is not None:
                document.sentences[-1].append(word)
                document.speakers.append(speaker)
                for key, value in misc.items():
                    attributes[key][start] = value
            file.warnings["bridging and split-antecedent links skipped"] += "Bridge" in misc or "SplitAnte" in misc
            for bracket in matcher.parse(brackets, number):
                file.warnings["types and other attributes of mentions skipped"] += _has_type(bracket)
                name = _cluster_name(bracket, fields)
                matcher.add(bracket._replace(name=name), start, len(document.speakers), number)
    document.clusters = _representable(matcher.finish(), file)
    spans = (span for key, tags in attributes.items() for span in _entities(key, tags, document.sentences, file))
    document.entities = sorted(spans, key=lambda span: span.start)
    return document


def _cluster_name(bracket: Bracket, fields: list[str]) -> str:
    """The id among a bracket's attributes, as in `(e1-person-2` or `(person-1`. A closing one may have only the id."""
    values = bracket.name.split("-")
    undeclared = int(len(values) > 1 and values[0].isalpha() and values[1].isdigit())
    place = next((fields.index(name) for name in ("eid", "GRP") if name in fields), undeclared)
    return values[place if place < len(values) else 0]


def _has_type(bracket: Bracket) -> bool:
    return bracket.opens and "-" in bracket.name and any(map(str.isalpha, bracket.name.split("-")[:2]))


def _entities(key: str, tags: dict[int, str], sentences: list[list[str]], file: TextFile) -> Iterator[WordSpan]:
    """The spans of one attribute of MISC, if it holds tags. A gloss such as `E-mail` only looks like one."""
    values = set(tags.values())
    has_capitals = any(value.startswith("B-") and value[3:].isupper() for value in values)
    if not (_TAG_KEY.fullmatch(key) or has_capitals or ("O" in values and all(map(is_tag, values)))):
        return
    is_bare = "O" in values and are_bare_labels(values)
    if not is_bare and not all(map(is_tag, values)):
        if _TAG_KEY.fullmatch(key) or sum(map(is_tag, tags.values())) * 2 > len(tags):
            file.warnings[f"values of {key!r} in MISC skipped, since not all are tags such as B-PER"] += len(tags)
        return
    for first, stop in pairwise(accumulate(map(len, sentences), initial=0)):
        row = [tags.get(index, "O") for index in range(first, stop)]
        for start, end, label in spans_from_bare_labels(row) if is_bare else STANDARD.decode(row):
            yield WordSpan(first + start, first + end, label)


def _parse_row(file: TextFile, number: int, line: str) -> tuple[str | None, dict[str, str]]:
    """The word, which is None for a multiword token (`1-2`) or an empty node (`1.1`), and the MISC attributes."""
    cells = split_cells(line)
    row_id = _ROW_ID.fullmatch(cells[0])
    if len(cells) != _WIDTH or not row_id:
        raise file.error(number, f"expected a word's number and {_WIDTH - 1} more columns, found {len(cells)} columns")
    attributes = (attribute.partition("=") for attribute in cells[-1].split("|"))
    misc = {
        (key if sign else "tag"): (value if sign else key) for key, sign, value in attributes if sign or is_tag(key)
    }
    return None if row_id["kind"] else cells[1], misc


def _representable(mentions_by_name: dict[str, list[WordSpan]], file: TextFile) -> list[list[WordSpan]]:
    clusters = []
    for name, mentions in mentions_by_name.items():
        if piece := _DISCONTINUOUS.search(name):
            file.warnings["discontinuous mentions skipped"] += len(mentions) if piece["part"] == "1" else 0
            continue
        cluster = [mention for mention in mentions if mention.end > mention.start]
        file.warnings["mentions on empty nodes skipped"] += len(mentions) - len(cluster)
        if cluster:
            clusters.append(cluster)
    return clusters
