"""The files that a path stands for: itself, or the data in a folder or a ZIP archive."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from ..processing.document import DataError, Document
from .catalogue import DOCUMENT_FORMATS
from .compression import DAMAGE, plain_name
from .detection import FORMAT_OF_SUFFIX, RECORD_FORMATS, detect_file, detect_record, recognise
from .tables import findings
from .text_file import STANDARD_INPUT, FilePath, Options, open_text, without_warnings
from .tools.brat import sibling

_CLUTTER = re.compile(
    r"""(?:readme|licen[cs]e)(?:\.\w+)? | desktop\.ini | thumbs\.db
    | ~\$.* | \#.*\# | .*~ | .*\.(?:conf|bak|backup|old|orig|swp|te?mp|part|partial|partial-journal)""",
    re.IGNORECASE | re.VERBOSE,
)
_REMEDIES = {
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "unpack it first"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".doc", ".odt", ".rtf"), "save it as .docx or .pdf"),
    **dict.fromkeys((".msg", ".mbox", ".pst"), "save each mail as .eml"),
    ".spacy": "save each doc.to_json() as a line of JSON",
}
_OUR_PAGE = b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline';"
_RECORDS_LOOKED_AT = 50


class _Kind(Enum):
    DATA = auto()
    DOCUMENT = auto()  # PDF, Word, HTML or mail.
    OTHER_TEXT = auto()  # Under a suffix that no format has. It is read only if there is nothing else.
    STRAY = auto()  # Such as a picture, a backup, or the table or the page that an earlier run wrote.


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


def unannotated(files: list[FilePath], options: Options) -> set[str]:
    """The plain texts among brat's files that have no `.ann` file, and would pass for texts with nothing to find."""

    def is_plain(path: FilePath) -> bool:
        with suppress(DataError), without_warnings(), open_text(path, options) as file:
            return recognise(file) is None
        return False

    if options.purpose == "texts" or not any(_suffix(path) == ".ann" for path in files):
        return set()
    return {str(path) for path in files if _suffix(path) == ".txt" and is_plain(path)}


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
    """The files to read, and the stray ones."""
    kinds = {path: _kind(path, options) for path in paths if _suffix(path) != ".txt" or not sibling(path, ".ann")}
    found, data = set(kinds.values()), (path for path, kind in kinds.items() if kind is _Kind.DATA)
    wanted = found & {_Kind.DATA, _Kind.DOCUMENT} or {_Kind.OTHER_TEXT}
    # A PDF beside labelled data, such as the annotators' guidelines, would teach that it has nothing to find.
    if _Kind.DOCUMENT in found and any(_has_labels(path, options) for path in data):
        wanted = {_Kind.DATA}
    files = [path for path, kind in kinds.items() if kind in wanted]
    if options.format in ("text", "lines"):
        files = [sibling(file, ".txt") or file if _suffix(file) == ".ann" else file for file in files]
    return files, [path for path, kind in kinds.items() if kind not in wanted]


def _kind(path: FilePath, options: Options) -> _Kind:
    suffix = _suffix(path)
    if not path.is_file() or suffix in _REMEDIES or (_CLUTTER.fullmatch(path.name) and suffix != ".ann"):
        return _Kind.STRAY
    format = FORMAT_OF_SUFFIX.get(suffix)
    if format in (None, "html") or suffix == ".csv":
        may_be_text = False
        try:
            with open_text(path, options) as file:
                may_be_text = b"\0" not in file.head
                if findings.recognises(file) or _OUR_PAGE in file.head:
                    return _Kind.STRAY
                format = format or recognise(file)
        except DataError:  # Text in the wrong encoding counts as data, so that it is refused instead of skipped.
            return _Kind.DATA if format or may_be_text else _Kind.STRAY
    if format in DOCUMENT_FORMATS:
        return _Kind.DOCUMENT if options.format in (None, format) else _Kind.OTHER_TEXT
    return _Kind.DATA if format else _Kind.OTHER_TEXT


def _has_labels(path: FilePath, options: Options) -> bool:
    """Whether its first documents have spans that no model predicted. A fault is left for the reading to name."""
    with (
        suppress(ValueError, LookupError, TypeError, AttributeError),
        without_warnings(),
        open_text(path, options) as file,
    ):
        for item in islice(detect_file(file).read(file), _RECORDS_LOOKED_AT):
            for each in [item] if isinstance(item, Document) else RECORD_FORMATS[detect_record(item)].parse(item):
                if any(span.score is None for span in each.entities + each.mentions):
                    return True
    return False


def _suffix(path: FilePath) -> str:
    return plain_name(path.name).suffix.lower()
