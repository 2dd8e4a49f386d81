"""Compressed files, which are known by their suffix."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePath
from typing import IO, Any

_COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
MAGIC_NUMBERS = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz", b"PK\x03\x04": ".zip"}
DAMAGE = (EOFError, OSError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
"""What the libraries raise for data that is cut short, corrupt or encrypted."""


def compressor_for(name: str) -> Callable[[IO[bytes], str], IO[bytes]] | None:
    return _COMPRESSORS.get(PurePath(name).suffix.lower())


def plain_name(name: str) -> PurePath:
    """`a.jsonl` for `a.jsonl.gz`."""
    return PurePath(PurePath(name).stem if compressor_for(name) else name)
