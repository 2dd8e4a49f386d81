"""Folders that appear whole or not at all."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# safetensors, tokenizers and torch each report a failed write in their own way, and none as an `OSError`.
_FAILED_WRITE = re.compile(r"\(os error \d+\)|inline_container|PytorchStreamWriter|iostream")


def is_taken(path: Path) -> bool:
    return path.exists() and (path.is_file() or any(path.iterdir()))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` when the block ends without an error."""
    if is_taken(path):
        raise FileExistsError(f"{path} is not empty; choose another folder")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as parent:
        draft = Path(parent, path.name)
        draft.mkdir()
        with naming_write_errors(path):
            yield draft
        if path.exists():
            path.rmdir()  # Windows cannot rename onto a folder, even an empty one.
        draft.replace(path)


@contextmanager
def naming_write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_unnamed = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        if is_unnamed or _FAILED_WRITE.search(str(error)):
            raise OSError(f"cannot write the model to {folder}; the disk may be full") from error
        raise
