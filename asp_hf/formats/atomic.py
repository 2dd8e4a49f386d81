"""Files that appear whole or not at all."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, TextIO, cast
from uuid import uuid4

from .compression import compressor_for

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open a UTF-8 text file that takes the place of `path` only when the block ends without an error.

    A name that ends with `.gz`, `.bz2` or `.xz` gives a compressed file.
    """
    path = Path(path)
    check_writable(path)
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must be written to, not replaced.
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        # While the work lasts the file has no name, so a process that is killed leaves nothing behind.
        with TemporaryFile("w+", encoding="utf-8", newline="", dir=target.parent) as spool:
            yield cast(TextIO, spool)
            spool.seek(0)
            _replace(target, cast(IO[bytes], spool.buffer))
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise OSError(f"{path}: this cannot be written: {error.strerror}") from error
        raise


def is_taken(path: Path) -> bool:
    return path.exists() and (path.is_file() or any(path.iterdir()))


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` when the block ends without an error."""
    if is_taken(path):
        raise FileExistsError(f"{path} is not empty; choose another folder")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as parent:
        draft = Path(parent, path.name)
        draft.mkdir()
        yield draft
        if path.exists():
            path.rmdir()  # Windows cannot rename onto a folder, even an empty one.
        draft.replace(path)


def check_writable(path: Path, *, is_folder: bool = False) -> None:
    """Raise an `OSError` that names `path` if it could not be written. Nothing is created."""
    if path.exists() and path.is_dir() != is_folder:
        raise OSError(f"{path}: this cannot be written: it is a {'file' if is_folder else 'folder'}")
    if path.exists() and _is_read_only(path):
        raise PermissionError(f"{path}: this cannot be written: it is read-only")
    if path.exists() and not path.is_file():
        return
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if not folder.is_dir():
        raise NotADirectoryError(f"{path}: this cannot be written: {folder} is not a folder")
    if _is_read_only(folder):
        raise PermissionError(f"{path}: this cannot be written: the folder {folder} is read-only")


def _is_read_only(path: Path) -> bool:
    """The mode counts even for an administrator, whom the system would let through."""
    if sys.platform == "win32" and path.is_dir():
        return False  # There the mark means that a folder is customised, as Documents is, and forbids nothing.
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _replace(path: Path, content: IO[bytes]) -> None:
    draft = path.with_name(f".{uuid4().hex}.partial")
    compressor = compressor_for(path.name)
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            with compressor(stream, "wb") if compressor else nullcontext(stream) as sink:
                shutil.copyfileobj(content, sink)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
