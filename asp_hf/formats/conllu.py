"""CoNLL-U with CorefUD's `Entity=` brackets.

The rows are split here rather than by the `conllu` package, which has no line numbers and does not parse the brackets.
"""

import re
from collections.abc import Iterator

from ..processing.document import Document
from .brackets import BracketMatcher
from .cells import split_cells
from .conll import NEW_DOCUMENT
from .text_file import Line, TextFile
from .tokenized import Tokenized, WordSpan

WIDTH = 10
ROW_ID = re.compile(r"\d+(?P<kind>[-.])?\d*")
_SPEAKER = re.compile(r"#\s*speaker\s*=\s*(?P<name>.*\S)")
_DISCONTINUOUS = re.compile(r"\[(?P<part>\d+)/\d+\]$")


def read(file: TextFile) -> Iterator[Document]:
    """One document for each `# newdoc`; a file without any is one document."""
    for lines in _split_documents(file):
        document = _read_body(file, lines)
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


def _read_body(file: TextFile, lines: list[Line]) -> Tokenized:
    document = Tokenized(sentences=[[]])
    matcher = BracketMatcher(file)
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
            if word is not None:
                document.sentences[-1].append(word)
                document.speakers.append(speaker)
            file.warnings["bridging and split-antecedent links skipped"] += "Bridge" in misc or "SplitAnte" in misc
            for bracket in matcher.parse(misc.get("Entity", ""), number):
                # An opening bracket goes on with the mention's attributes: (e1-person-2-...
                name = bracket.name.partition("-")[0]
                matcher.add(bracket._replace(name=name), start, len(document.speakers), number)
    document.clusters = _representable(matcher.finish(), file)
    return document


def _parse_row(file: TextFile, number: int, line: str) -> tuple[str | None, dict[str, str]]:
    """The word, which is None for a multiword token (`1-2`) or an empty node (`1.1`), and the MISC attributes."""
    cells = split_cells(line)
    row_id = ROW_ID.fullmatch(cells[0])
    if len(cells) != WIDTH or not row_id:
        raise file.error(number, f"expected a word's number and {WIDTH - 1} more columns, found {len(cells)} columns")
    attributes = (attribute.partition("=") for attribute in cells[-1].split("|"))
    return None if row_id["kind"] else cells[1], {key: value for key, _, value in attributes}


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
