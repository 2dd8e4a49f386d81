"""Which of some documents a graph holds already, which replace one that it holds, and which are new."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any

from ..processing.document import Document
from .records import Contents, Record

_PLACE_IN_FILE = re.compile(r", [a-z]+ \d.*")
_Digests = tuple[str | None, str | None]


class Update:
    """The records of a graph while documents are added. A document takes the place of one with its id and its file.

    Args:
        journal: A file that notes each document as it is read, so that a run which was killed need not read it again.
    """

    def __init__(self, records: Iterable[Record], settings: dict[str, Any], journal: Path | None = None) -> None:
        self._old, self._new = dict(enumerate(records)), list[Record]()
        self._settings_digest, self._journal = digest(json.dumps(settings, sort_keys=True)), journal
        self._known = {_digests(record): record for record in (*self._old.values(), *_noted(journal))}
        self._index: defaultdict[tuple[str, object], list[int]] = defaultdict(list)
        for number, record in self._old.items():
            kind = ("text", record["text_digest"]) if isinstance(record["id"], int) else ("id", record["id"])
            self._index[kind].append(number)
            self._index["file", record["file"]].append(number)
        self._next_number = 1 + max((r["id"] for r in self._old.values() if isinstance(r["id"], int)), default=-1)
        self._seen = Counter[tuple[str, str | None]]()

    @property
    def records(self) -> list[Record]:
        return [*self._old.values(), *self._new]

    def add(self, document: Document) -> Record | None:
        """Give the document its record. Return that if the models must still `fill` it."""
        file, text_digest = _file_of(document), digest(document.text)
        record = Record(
            id=self._id(document, file, text_digest),
            file=file,
            text_digest=text_digest,
            settings_digest=self._settings_digest,
            things=[],
            statements=[],
            quotes=[],
        )
        self._new.append(record)
        if known := self._known.get(_digests(record)):
            record.update({"things": known["things"], "statements": known["statements"], "quotes": known["quotes"]})
            if "events" in known:
                record["events"] = known["events"]
        return None if known else record

    def fill(self, record: Record, contents: Contents) -> None:
        record.update({**contents})
        if self._journal:
            with self._journal.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(record))  # A line that was cut short must not spoil the next.

    def _id(self, document: Document, file: str | None, text_digest: str) -> int | str:
        """Also drop the record that the document replaces. One without an id is known by its text, and is numbered."""
        if document.id is None:
            if old := self._take(self._index["text", text_digest]):
                return old["id"]
            self._next_number += 1
            return self._next_number - 1
        self._seen[document.id, file] += 1
        count = self._seen[document.id, file]
        id = document.id if count == 1 else f"{document.id} ({count})"
        namesakes = {number: self._old[number] for number in self._index.get(("id", id), ()) if number in self._old}
        same = [number for number, old in namesakes.items() if old["file"] == file]
        if file and not _PLACE_IN_FILE.search(document.source or "") and len(self._index.get(("file", file), ())) == 1:
            same += self._index["file", file]  # A whole file's id changes when a namesake turns up in its folder.
        for number, old in namesakes.items():
            has_moved = old["text_digest"] == text_digest and not Path(old["file"] or "").exists()
            if not file or not old["file"] or has_moved or _is_seen_from_elsewhere(old["file"], file):
                same.append(number)
        self._take(same)
        return id

    def _take(self, numbers: Iterable[int]) -> Record | None:
        return next((self._old.pop(number) for number in numbers if number in self._old), None)


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def portable(path: str | Path) -> str:
    """A path from the working directory if it lies within that, so that a project's folder can move."""
    whole = Path(path).absolute()
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()


def is_same_file(one: str | None, other: str) -> bool:
    """Whether one path is the end of the other, as when they were given from different directories."""
    short, long = sorted(
        ([part for part in PurePath(path or "").parts if part != ".."] for path in (one, other)), key=len
    )
    return bool(short) and long[-len(short) :] == short


def _is_seen_from_elsewhere(old: str, new: str) -> bool:
    return is_same_file(old, new) and (not Path(old).exists() or (Path(new).exists() and Path(old).samefile(new)))


def _file_of(document: Document) -> str | None:
    """Of a source such as `news.csv, line 7`, the file; or the member of an archive."""
    name = _PLACE_IN_FILE.sub("", document.source or "")
    with suppress(OSError, ValueError):
        if name and any(part.is_file() for part in (Path(name), *Path(name).parents)):
            return portable(name)
    return None


def _digests(record: Record) -> _Digests:
    return record["text_digest"], record["settings_digest"]


def _noted(journal: Path | None) -> Iterator[Record]:
    for line in journal.read_bytes().splitlines() if journal and journal.exists() else ():
        with suppress(ValueError):  # The run was killed while it wrote this line.
            yield json.loads(line)
