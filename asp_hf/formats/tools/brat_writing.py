"""Documents as a folder of brat standoff: a `.txt` and an `.ann` file for each."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from ...processing.document import Document, Event, Span
from ..atomic import atomic_folder

HOLDS = frozenset({"ids", "entities", "relations", "events", "clusters"})
UNTYPED = "_untyped"  # brat wants a type for every span.
_FILE_NAME = re.compile(r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[^\W_]([\w .-]*\w)?")
_LONGEST_NAME = 200  # In bytes.


def write_folder(documents: Iterable[Document], path: Path, lost: Counter[str]) -> None:
    """A document's files are named by its id, or by its number if the id is repeated or no safe name."""
    taken = set()
    with atomic_folder(path) as folder:
        for number, document in enumerate(documents, start=1):
            name = document.id or ""
            if not _FILE_NAME.fullmatch(name) or len(name.encode()) > _LONGEST_NAME or name.casefold() in taken:
                lost["ids that are repeated or cannot name a file"] += document.id is not None
                name = f"document-{number}"
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            annotations = "".join(f"{line}\n" for line in _lines(document, lost))
            for suffix, content in ((".txt", document.text), (".ann", annotations)):
                (folder / f"{name}{suffix}").write_bytes(content.encode(errors="replace"))
            lost["lone surrogates"] += len(re.findall("[\ud800-\udfff]", document.text))


def _lines(document: Document, lost: Counter[str]) -> Iterator[str]:
    numbers = {(span.start, span.end): number for number, span in enumerate(document.entities, start=1)}
    mentions = [span for span in dict.fromkeys(document.mentions) if (span.start, span.end) not in numbers]
    lost["which spans are only mentions, and no entities"] += len(mentions)
    numbers |= {(span.start, span.end): n for n, span in enumerate(mentions, start=len(document.entities) + 1)}
    for number, span in enumerate(document.entities + mentions, start=1):
        yield f"T{number}\t{_label(span.type or UNTYPED, lost)} {_place(span, document.text)}"
    for number, link in enumerate(document.relations, start=1):
        yield f"R{number}\t{_label(link.type, lost)} Arg1:T{link.head + 1} Arg2:T{link.tail + 1}"
    for number, event in enumerate(document.events, start=1):
        yield f"E{number}\t{' '.join(_event_cells(event, lost))}"
    for cluster in filter(None, document.clusters):
        yield "*\tEquiv " + " ".join(f"T{numbers[span.start, span.end]}" for span in cluster)


def _place(span: Span, text: str) -> str:
    """The offsets and the quote. An annotation is one line, so a span over several has a fragment on each."""
    lines = re.compile(r"[^\r\n]+").finditer(text, span.start, span.end)
    pieces = [line.span() for line in lines] or [(span.start, span.end)]
    quote = " ".join(text[start:end] for start, end in pieces)
    return ";".join(f"{start} {end}" for start, end in pieces) + "\t" + re.sub(r"\s", " ", quote)


def _event_cells(event: Event, lost: Counter[str]) -> Iterator[str]:
    yield _label(event.type, lost) + ("" if event.trigger is None else f":T{event.trigger + 1}")
    uses = Counter[str]()
    for argument in event.arguments:
        uses[role := _label(argument.role, lost)] += 1
        target = f"T{argument.entity + 1}" if argument.event is None else f"E{argument.event + 1}"
        yield f"{role}{uses[role] if uses[role] > 1 else ''}:{target}"
    lost["roles that read as the repetition of another"] += sum(plain_role(role, uses) != role for role in uses)


def plain_role(role: str, others: Container[str]) -> str:
    """brat numbers a role that is repeated: `Theme2` stands beside a `Theme`. But `ARG2` is a role of its own."""
    repeated = (role[:cut] for cut in range(len(role.rstrip("0123456789")), len(role)) if role[cut:] not in ("0", "1"))
    return next((name for name in repeated if name in others), role)


def _label(label: str, lost: Counter[str]) -> str:
    plain = re.sub(r"\s", "_", label) or "_"
    lost["white space in labels"] += plain != label
    return plain
