"""The finished part of a long run, kept beside its output so that a killed run can go on.

Documents are predicted in chunks whose bounds depend on the input alone. A resumed run therefore makes the same batches
as an unbroken one, and gets the same scores to the last digit. SQLite stores each chunk whole or not at all.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..processing.document import Document

Work = Callable[[list[Document]], Iterable[Document]]
# Small chunks are saved sooner, and in large ones more windows of like length share a batch.
_FIRST_BATCHES, _MOST_BATCHES = 2, 16
_TABLES = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS settings (json TEXT);
CREATE TABLE IF NOT EXISTS chunks (number INTEGER PRIMARY KEY, input_digest TEXT, predictions TEXT);
COMMIT;
"""


def in_chunks(documents: Iterable[Document], batch_size: int) -> Iterator[list[Document]]:
    from ..processing.prediction import in_groups  # It imports torch, which a bad record should not wait for.

    rest, batches = iter(documents), _FIRST_BATCHES
    while chunk := next(in_groups(rest, batches * batch_size), None):
        yield chunk
        batches = min(2 * batches, _MOST_BATCHES)


def digest_of(documents: Iterable[Document]) -> tuple[int, str]:
    """How many there are, and a hash of all that they hold."""
    count, digest = 0, hashlib.sha256()
    for document in documents:
        digest.update(json.dumps(document.to_dict()).encode())
        count += 1
    return count, digest.hexdigest()


class Journal:
    """`done` is the number of chunks that are stored."""

    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path, self._database = path, database
        database.executescript(_TABLES)
        self.done: int = database.execute("SELECT count(*) FROM chunks").fetchone()[0]

    def start(self, settings: Mapping[str, Any], resume: bool) -> None:
        if not self.done:
            with self._database:
                self._database.execute("DELETE FROM settings")
                self._database.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])
            return
        if not resume:
            raise ValueError(f"{self.path} holds an unfinished run; add --resume to go on, or delete it to start again")
        old, new = json.loads(self._database.execute("SELECT json FROM settings").fetchone()[0]), json.dumps(settings)
        if changed := [name for name, value in json.loads(new).items() if old.get(name) != value]:
            raise self._changed(", ".join(changed))

    def predictions(self, chunks: Iterable[list[Document]], work: Work) -> Iterator[Document]:
        """Those of every chunk in order: first the stored ones, and then new ones, which are stored as they come."""
        number = 0
        for number, chunk in enumerate(chunks, start=1):
            _, digest = digest_of(chunk)
            yield from self._stored(number, digest) if number <= self.done else self._store(digest, list(work(chunk)))
        if number < self.done:
            raise self._changed("the input")

    def _stored(self, number: int, digest: str) -> Iterator[Document]:
        query = "SELECT predictions FROM chunks WHERE number = ? AND input_digest = ?"
        if not (row := self._database.execute(query, [number, digest]).fetchone()):
            raise self._changed("the input")  # A pipe cannot be checked ahead, as a file is.
        return map(Document.from_dict, json.loads(row[0]))

    def _store(self, digest: str, found: list[Document]) -> list[Document]:
        row = [self.done + 1, digest, json.dumps([document.to_dict() for document in found])]
        with self._database:
            self._database.execute("INSERT INTO chunks VALUES (?, ?, ?)", row)
        self.done += 1
        return found

    def _changed(self, what: str) -> ValueError:
        return ValueError(f"cannot resume: {what} changed since {self.path} was begun; delete it to start again")


@contextmanager
def journal_for(output: Path, settings: Mapping[str, Any], resume: bool) -> Iterator[Journal]:
    """The journal is deleted when the block ends well, so the output must be in place by then."""
    path, journal, is_finished = Path(f"{output.resolve() if output.is_symlink() else output}.partial"), None, False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)  # It holds the user's texts.
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            journal = Journal(path, database)
            journal.start(settings, resume)
            yield journal
            is_finished = True
    except sqlite3.Error as error:
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise OSError(f"{path}: {'another run is writing this output' if is_busy else error}") from error
    finally:
        if is_finished or (journal and not journal.done):
            path.unlink()
            Path(f"{path}-journal").unlink(missing_ok=True)  # SQLite's own, which a killed run leaves.
