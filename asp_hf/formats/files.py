"""The files that a path stands for: itself, or the data in a folder or a ZIP archive."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..processing.document import DataError
from .compression import DAMAGE, plain_name
from .detection import FORMAT_OF_SUFFIX, recognise
from .tables import findings
from .text_file import STANDARD_INPUT, FilePath, Options, open_text
from .tools.brat import sibling

_CLUTTER = re.compile(
    r"""(?:readme|licen[cs]e)(?:\.\w+)? | desktop\.ini | thumbs\.db
    | ~\$.* | \#.*\# | .*~ | .*\.(?:conf|bak|backup|old|orig|swp|te?mp|part|partial)""",
    re.IGNORECASE | re.VERBOSE,
)
_REMEDIES = {
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "unpack it first"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt"), "save its text as .txt"),
    ".spacy": "save each doc.to_json() as a line of JSON",
}


def find_files(path: Path, options: Options) -> tuple[list[FilePath], list[FilePath]]:
    """The files to read, by name, and the stray ones. A brat document appears once, as its `.ann` file."""
    if path == STANDARD_INPUT:
        return [path], []
    if not path.exists():
        raise DataError(f"{path}: there is no such file or folder")
    if path.is_dir():
        return _sort_out(list(_walk(path, set())), options)
    if path.suffix.lower() == ".zip":
        try:
            return _sort_out(list(_walk(zipfile.Path(path), set())), options)
        except (*DAMAGE, ValueError) as error:
            raise DataError(f"{path}: this cannot be unpacked: {error}") from None
    if remedy := _REMEDIES.get(_suffix(path)):
        raise DataError(f"{path}: {_suffix(path)} files cannot be read; {remedy}")
    return [sibling(path, ".ann") or path] if options.format == "brat" else [path], []


def files_read_from(path: Path, options: Options) -> list[Path]:
    """Every file on disk that reading `path` would open."""
    files = [file for file in find_files(path, options)[0] if isinstance(file, Path)] if path.is_dir() else [path]
    pairs = (sibling(file, suffix) for file in files if sibling(file, ".ann") for suffix in (".ann", ".txt"))
    return files + [file for file in pairs if isinstance(file, Path)]


def _walk(folder: FilePath, visited: set[str]) -> Iterator[FilePath]:
    """The files that are not hidden. A folder that links lead to twice is read once."""
    identity = str(folder.resolve() if isinstance(folder, Path) else folder)
    if identity not in visited:
        visited.add(identity)
        paths: list[FilePath] = [*folder.iterdir()]
        for path in sorted(paths, key=lambda path: path.name):
            if not path.name.startswith(".") and path.name != "__MACOSX":
                yield from _walk(path, visited) if path.is_dir() else [path]


def _sort_out(paths: list[FilePath], options: Options) -> tuple[list[FilePath], list[FilePath]]:
    """Text under a suffix that no format has, such as `.html` or `.eml`, is read only if there is nothing else."""
    paths = [path for path in paths if _suffix(path) != ".txt" or not sibling(path, ".ann")]
    ranks = [_rank(path, options) for path in paths]
    wanted = max([1, *ranks])
    files = [path for path, rank in zip(paths, ranks, strict=True) if rank == wanted]
    if options.format in ("text", "lines"):
        files = [sibling(file, ".txt") or file if _suffix(file) == ".ann" else file for file in files]
    return files, [path for path, rank in zip(paths, ranks, strict=True) if rank != wanted]


def _rank(path: FilePath, options: Options) -> int:
    """2 for data, 1 for other text, and 0 for the rest, such as an earlier run's table of findings."""
    suffix = _suffix(path)
    if not path.is_file() or suffix in _REMEDIES or (_CLUTTER.fullmatch(path.name) and suffix != ".ann"):
        return 0
    if suffix in FORMAT_OF_SUFFIX and suffix != ".csv":
        return 2
    try:
        # Latin-1 decodes any byte, so that data in the wrong encoding is refused later instead of skipped here.
        with open_text(path, replace(options, encoding=options.encoding or "latin-1")) as file:
            if suffix == ".csv":
                return 0 if findings.recognises(file) else 2
            return 2 if recognise(file) else 1
    except DataError:
        return 2 if suffix == ".csv" else 0


def _suffix(path: FilePath) -> str:
    return plain_name(path.name).suffix.lower()
