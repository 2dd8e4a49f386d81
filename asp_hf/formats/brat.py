"""brat standoff: a `.ann` file of annotations beside the `.txt` file that they point into."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..processing.document import DataError, Document, Span
from .standoff import Standoff, is_quoted
from .text_file import Line, TextFile, located, open_text

_ENTITY = re.compile(r"(?P<id>T\S*)\s+(?P<type>\S+) (?P<offsets>\d{1,9} \d{1,9}(?:;\d+ \d+)*)(?:\s(?P<quote>.*))?")
_RELATION = re.compile(r"R\S*\s+(?P<type>\S+) (?P<head_role>[\w-]+):(?P<head>\S+) [\w-]+:(?P<tail>\S+)")
_CLUSTER_NAME = re.compile(r".+-\d+")
_COREFERENCE_TYPES = ("coref", "coreference")
_SKIPPED = {"E": "events", "A": "attributes", "M": "attributes", "N": "normalisations", "#": "notes"}


class _Entity(NamedTuple):
    line_number: int
    id: str
    span: Span
    quote: str | None


def sibling(path: Path, suffix: str) -> Path | None:
    """The file of the same name with this suffix, in either case."""
    candidates = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def read(file: TextFile) -> Iterator[Document]:
    """One document. Equivalence lines (`*`) and relations called `Coreference` make its clusters."""
    lines = [Line(number, line.strip()) for number, line in file if line.strip()]
    entities, skipped_ids = _parse_entities(file, lines)
    labels = Standoff(_read_text(file, entities))
    for entity in entities:
        with located(file.where(entity.line_number)):
            if entity.id in labels:
                raise DataError(f"the id {entity.id} is used twice")
            labels.add_entity(entity.id, entity.span, entity.quote)
    chains = []
    for number, line in lines:
        with located(file.where(number)):
            chains.append(_add_link(labels, line, skipped_ids, file.warnings))
    document = replace(labels.to_document(file.stem, file.name), clusters=_merge(chains))
    yield _with_named_clusters(document)


def _parse_entities(file: TextFile, lines: list[Line]) -> tuple[list[_Entity], set[str]]:
    """The entities, and the ids of the annotations that a document cannot hold."""
    entities, skipped_ids = [], set()
    for number, line in lines:
        match = _ENTITY.fullmatch(line)
        if match and ";" not in match["offsets"]:
            start, end = map(int, match["offsets"].split())
            entities.append(_Entity(number, match["id"], Span(start, end, match["type"]), match["quote"]))
        elif match or line[0] in _SKIPPED:
            file.warnings[f"{_SKIPPED.get(line[0], 'discontinuous entities')} skipped"] += 1
            skipped_ids.add(line.split()[0])
        elif line[0] not in "R*":
            raise file.error(number, "expected an annotation such as 'T1<tab>PER 0 3<tab>Ana'")
    return entities, skipped_ids


def _read_text(file: TextFile, entities: list[_Entity]) -> str:
    path = sibling(file.path, ".txt") if file.stem else None
    if path is None:
        raise DataError(f"{file.name}: brat annotations need a .txt file of the same name beside them")
    with open_text(path) as text_file:
        text = text_file.read()
    # Git and editors turn LF into CRLF without mending the offsets. The quotes tell which text was annotated.
    quotes = [(entity.span, entity.quote) for entity in entities if entity.quote]
    return max(text, text.replace("\r\n", "\n"), key=lambda each: sum(is_quoted(each, *quote) for quote in quotes))


def _add_link(labels: Standoff, line: str, skipped_ids: set[str], warnings: Counter[str]) -> list[Span]:
    """Add the line's relation if it is one, and return the spans that it declares coreferent."""
    if line[0] not in "R*":
        return []
    label, ids = _parse_link(line)
    kept = [key for key in ids if key not in skipped_ids]
    warnings["links to skipped annotations skipped"] += kept != ids
    if line[0] == "*" or label.lower() in _COREFERENCE_TYPES:
        return [replace(labels.entities[labels.index(key)], type=None) for key in kept]
    if kept == ids:
        labels.add_relation(ids[0], ids[1], label)
    return []


def _parse_link(line: str) -> tuple[str, list[str]]:
    if line[0] == "*" and len(cells := line.split()) > 2:
        return cells[1], cells[2:]
    if match := _RELATION.fullmatch(line):
        swapped = match["head_role"] == "Arg2"
        return match["type"], [match["tail"], match["head"]] if swapped else [match["head"], match["tail"]]
    raise DataError("expected a link such as 'R1<tab>Work_For Arg1:T1 Arg2:T2' or '*<tab>Equiv T1 T2'")


def _merge(chains: list[list[Span]]) -> list[list[Span]]:
    """The connected components of chains that share mentions."""
    cluster_of: dict[Span, list[Span]] = {}
    for chain in chains:
        for mention in chain:
            pair = (cluster_of.setdefault(span, [span]) for span in (chain[0], mention))
            smaller, larger = sorted(pair, key=len)
            if smaller is not larger:
                larger += smaller
                cluster_of.update(dict.fromkeys(smaller, larger))
    clusters = {id(cluster): cluster for cluster in cluster_of.values()}
    return [sorted(cluster, key=_bounds) for cluster in clusters.values()]


def _with_named_clusters(document: Document) -> Document:
    """LitBank gives each mention twice: with its type, and with the name of its cluster (`Alice-1`) as a type."""
    named = [entity for entity in document.entities if _CLUSTER_NAME.fullmatch(entity.type or "")]
    typed = [entity for entity in document.entities if not _CLUSTER_NAME.fullmatch(entity.type or "")]
    indices = {_bounds(entity): index for index, entity in enumerate(typed)}
    if not named or any(_bounds(entity) not in indices for entity in named):
        return document
    clusters = defaultdict(list)
    for mention in sorted(named, key=_bounds):
        clusters[mention.type].append(replace(mention, type=None))
    moved = [indices[_bounds(entity)] for entity in document.entities]
    relations = [replace(link, head=moved[link.head], tail=moved[link.tail]) for link in document.relations]
    return replace(document, entities=typed, relations=relations, clusters=[*document.clusters, *clusters.values()])


def _bounds(span: Span) -> tuple[int, int]:
    return span.start, span.end
