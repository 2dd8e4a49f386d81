"""Folders that appear whole or not at all."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..formats.atomic import atomic_folder

# safetensors, tokenizers and torch each report a failed write in their own way, and none as an `OSError`.
_FAILED_WRITE = re.compile(r"\(os error \d+\)|inline_container|PytorchStreamWriter|iostream")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill with a model, which becomes `path` when the block ends without an error."""
    with atomic_folder(path) as draft, naming_write_errors(path.resolve()):
        yield draft


@contextmanager
def naming_write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_unnamed = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        if is_unnamed or _FAILED_WRITE.search(str(error)):
            raise OSError(f"cannot write the model to {folder}; the disk may be full") from error
        raise
