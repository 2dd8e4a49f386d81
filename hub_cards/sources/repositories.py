"""The files of public git repositories, as they were at a pinned commit."""

import subprocess
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from asp_hf import DataError, Document
from asp_hf.formats import read_documents

HOST = "https://github.com"


class Repository(NamedTuple):
    name: str
    commit: str


class Cache:
    """A folder with a git repository at each `OWNER/NAME`. One that is missing is fetched, without its history."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def paths(self, repository: Repository, pattern: str) -> list[str]:
        """The files that match a shell pattern, in order. A `*` matches slashes too."""
        listing = _git(self._clone(repository), "ls-tree", "-r", "-z", "--name-only", repository.commit)
        if paths := sorted(path for path in listing.decode().split("\0") if fnmatchcase(path, pattern)):
            return paths
        raise DataError(f"{repository.name} has no file {pattern} at {repository.commit}")

    def binary(self, repository: Repository, path: str) -> bytes:
        return _git(self._clone(repository), "cat-file", "blob", f"{repository.commit}:{path}")

    def text(self, repository: Repository, path: str) -> str:
        """Some corpora hold a few bytes that are not UTF-8, and each of those becomes U+FFFD."""
        return self.binary(repository, path).decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def texts(self, repository: Repository, pattern: str) -> Iterator[str]:
        return (self.text(repository, path) for path in self.paths(repository, pattern))

    def _clone(self, repository: Repository) -> Path:
        clone = self.folder / repository.name
        if not clone.exists():
            clone.parent.mkdir(parents=True, exist_ok=True)
            # A fetch that breaks off must not leave something that looks like a clone.
            with TemporaryDirectory(dir=clone.parent) as scratch:
                _git(Path(scratch), "init", "--bare", "partial")
                partial = Path(scratch, "partial")
                _git(
                    partial, "fetch", "--depth=1", f"{HOST}/{repository.name}", f"{repository.commit}:refs/tags/pinned"
                )
                partial.rename(clone)
        return clone


def parse(text: str, format: str, columns: str | None = None) -> Iterator[Document]:
    """The documents in the text of a file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "corpus")
        path.write_text(text, encoding="utf-8")
        yield from read_documents(path, format=format, columns=columns)


def lines(text: str) -> list[str]:
    """Those that are not blank. `splitlines` would also cut at the Unicode separators inside a record."""
    return [line for line in text.split("\n") if line.strip()]


def _git(folder: Path, *arguments: str) -> bytes:
    result = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    if result.returncode:
        raise DataError(f"{folder}: git {' '.join(arguments)} failed: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout
