"""brat standoff: a `.ann` file of annotations beside the `.txt` file that they point into."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path, PurePath
from typing import cast

from ...processing.document import Argument, DataError, Document, Event, Span
from ..compression import plain_name
from ..offsets import Mark
from ..standoff import Standoff
from ..text_file import FilePath, Line, TextFile, located, open_text
from .brat_writing import UNTYPED, plain_role

_PIECE = r"\d{1,9} \d{1,9}"
_ENTITY = re.compile(rf"(?P<id>T\S*)\s+(?P<type>\S+) (?P<offsets>{_PIECE}(?:;{_PIECE})*)(?:\s(?P<quote>.*))?")
_RELATION = re.compile(r"R\S*\s+(?P<type>\S+) (?P<role>[\w-]+):(?P<head>\S+) [\w-]+:(?P<tail>\S+)(?: *\t.*)?")
_EVENT = re.compile(r"(?P<id>E\S*)\s+(?P<type>\S+?)(?::(?P<trigger>T[^\s:]*))?(?P<roles>(?: +\S+:[^\s:]+)*) *")
_CLUSTER_NAME = re.compile(r".+-\d+")
_COREFERENCE = re.compile(r"(?i)co-?ref(?:erence|erent)?")
_EQUIVALENCE = re.compile(r"(?i)equiv.*|co-?ref.*|alias|same.?as|ident(?:ity|ical)?|synonym(?:-of)?")
_LARGEST_SET = 100
_SKIPPED = {"A": "attributes", "M": "attributes", "N": "normalisations", "#": "notes"}


def sibling(path: FilePath, suffix: str) -> FilePath | None:
    """The file of the same name and compression with this suffix, in either case."""
    plain = plain_name(path.name)
    compression = "" if plain.name == path.name else PurePath(path.name).suffix
    folder = cast(Path, path.parent)  # An archive's folders join names in the same way.
    candidates = (folder / f"{plain.stem}{spelling}{compression}" for spelling in (suffix, suffix.upper()))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def recognises(file: TextFile) -> bool:
    return file.suffix == ".ann"


def read(file: TextFile) -> Iterator[Document]:
    """One document. Equivalence lines (`* Equiv`) and relations called `Coreference` make its clusters."""
    lines = [Line(number, line.strip()) for number, line in file if line.strip()]
    marks, skipped_ids = _parse_entities(file, lines)
    labels = Standoff.of(_read_text(file), marks, file.warnings)
    labels.skipped |= skipped_ids
    events, chains = _read_events(file, lines, labels), []
    for number, line in lines:
        if line[0] in "R*":
            with located(file.where(number)):
                chains.append(_add_link(labels, line))
    yield _with_named_clusters(labels.to_document(file.stem, source=file.name, clusters=_merge(chains), events=events))


def _parse_entities(file: TextFile, lines: list[Line]) -> tuple[list[Mark], set[str]]:
    """The entities, and the ids of the annotations that a document cannot hold."""
    marks, skipped_ids = {}, set()
    for number, line in lines:
        if match := _ENTITY.fullmatch(line):
            if match["id"] in marks:
                raise file.error(number, f"the id {match['id']} is used twice")
            pieces = [(int(start), int(end)) for start, end in map(str.split, match["offsets"].split(";"))]
            label = None if match["type"] == UNTYPED else match["type"]
            marks[match["id"]] = Mark(pieces, label, match["id"], match["quote"], file.where(number))
        elif line[0] in _SKIPPED:
            file.warnings[f"{_SKIPPED[line[0]]} skipped"] += 1
            skipped_ids.add(line.split()[0])
        elif line[0] not in "ER*":
            raise file.error(number, "expected an annotation such as 'T1<tab>PER 0 3<tab>Ana'")
    return list(marks.values()), skipped_ids


def _read_events(file: TextFile, lines: list[Line], labels: Standoff) -> list[Event]:
    """An argument may be an event of a later line, so the triggers are read first."""
    kept, triggers = {}, dict[str, int | None]()
    for number, line in (each for each in lines if each[1][0] == "E"):
        if not (match := _EVENT.fullmatch(_without_tail(line))):
            raise file.error(number, "expected an event such as 'E1<tab>Hiring:T3 Employer:T1 Employee:T2'")
        if match["id"] in triggers:
            raise file.error(number, f"the id {match['id']} is used twice")
        with located(file.where(number)):
            found = labels.indices([match["trigger"]], "an event") if match["trigger"] else []
        triggers[match["id"]] = found[0] if found else None
        if found or not match["trigger"]:
            kept[number] = match
    labels.skipped |= triggers.keys()  # A relation cannot join events, nor a role an event without a trigger.
    places = {match["id"]: place for place, match in enumerate(kept.values())}

    def arguments(cells: str) -> Iterator[Argument]:
        pairs = [cell.rsplit(":", 1) for cell in cells.split()]
        names = {name for name, _ in pairs}
        for role, key in ((plain_role(name, names), key) for name, key in pairs):
            if (trigger := triggers.get(key)) is not None:
                yield Argument(role, trigger, places[key])
            else:
                yield from (Argument(role, entity) for entity in labels.indices([key], "an event"))

    events = []
    for number, match in kept.items():
        with located(file.where(number)):
            events.append(Event(match["type"], triggers[match["id"]], list(arguments(match["roles"]))))
    return events


def _read_text(file: TextFile) -> str:
    path = sibling(file.path, ".txt") if file.stem else None
    if path is None:
        raise DataError(f"{file.name}: brat annotations need a .txt file of the same name beside them")
    with open_text(path, file.options) as text_file:
        return text_file.read()


def _add_link(labels: Standoff, line: str) -> list[Span]:
    """Add the line's relations, and return the spans that it declares coreferent.

    A `*` line joins each pair of its entities, by any relation that is symmetric and transitive, such as `Sibling`.
    """
    label, ids = _parse_link(line)
    if (_EQUIVALENCE if line[0] == "*" else _COREFERENCE).fullmatch(label):
        return [replace(labels.entities[index], type=None) for index in labels.indices(ids)]
    if len(ids) > _LARGEST_SET:
        raise DataError(f"a {label!r} line may join {_LARGEST_SET} entities; for coreference, name it Equiv")
    for head, tail in combinations(ids, 2):
        labels.add_relation(head, tail, label)
    return []


def _parse_link(line: str) -> tuple[str, list[Hashable]]:
    if line[0] == "*" and len(cells := _without_tail(line).split()) > 2:
        return cells[1], [*cells[2:]]
    if match := _RELATION.fullmatch(line):
        swapped = match["role"] == "Arg2"
        return match["type"], [match["tail"], match["head"]] if swapped else [match["head"], match["tail"]]
    raise DataError("expected a link such as 'R1<tab>Work_For Arg1:T1 Arg2:T2' or '*<tab>Equiv T1 T2'")


def _without_tail(line: str) -> str:
    """Free text may follow a second tab."""
    return "\t".join(line.split("\t")[:2])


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
    if not named or document.events or any(_bounds(entity) not in indices for entity in named):
        return document
    clusters = defaultdict(list)
    for mention in sorted(named, key=_bounds):
        clusters[mention.type].append(replace(mention, type=None))
    moved = [indices[_bounds(entity)] for entity in document.entities]
    relations = [replace(link, head=moved[link.head], tail=moved[link.tail]) for link in document.relations]
    return replace(document, entities=typed, relations=relations, clusters=[*document.clusters, *clusters.values()])


def _bounds(span: Span) -> tuple[int, int]:
    return span.start, span.end
