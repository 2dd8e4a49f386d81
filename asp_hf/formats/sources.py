"""Finding what a source stands for: the files of a folder, or the rows of a dataset."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..processing.document import DataError
from .brat import sibling
from .detection import FORMAT_OF_SUFFIX
from .records import Record
from .text_file import log_warnings

_DATASET_ID = re.compile(r"(?P<name>\w[\w.-]*/\w[\w.-]*)(?:(?::(?P<config>[^:]+))?:(?P<split>[\w.-]+(?:\[.*\])?))?")
_NOT_DATA = re.compile(r"\..*|(?:readme|licen[cs]e)(?:\.\w+)?|.*\.conf", re.IGNORECASE)


def files_in(folder: Path) -> list[Path]:
    """The data files of a folder and the folders in it, by name. A brat document appears once, as its `.ann` file."""
    files = []
    for path in sorted(folder.iterdir()):
        if _NOT_DATA.fullmatch(path.name):
            continue
        if path.is_dir():
            files += files_in(path)
        elif path.suffix.lower() != ".txt" or not sibling(path, ".ann"):
            files.append(path)
    return files


def is_dataset_id(source: str) -> bool:
    """Whether this is `owner/name[[:config]:split]`, as opposed to a path, even a mistyped one."""
    path = Path(source)
    if not _DATASET_ID.fullmatch(source) or path.parent.is_dir():
        return False
    return path.suffix.lower() not in (*FORMAT_OF_SUFFIX, ".txt", ".ann")


def fetch_dataset(source: str) -> Any:
    import datasets

    parts = _DATASET_ID.fullmatch(source)
    assert parts is not None
    try:
        return datasets.load_dataset(parts["name"], parts["config"], split=parts["split"])
    except (OSError, ValueError, RuntimeError) as error:
        raise DataError(f"{source} is neither a file nor a dataset that can be loaded: {error}") from error


def dataset_records(dataset: Iterable[Any], name: str) -> Iterator[Record]:
    """The rows of a dataset, with class labels turned into their names."""
    if isinstance(dataset, Mapping):
        if len(dataset) != 1:
            raise DataError(f"{name} has the splits {', '.join(map(str, dataset))}; choose one, as in owner/name:test")
        (dataset,) = dataset.values()
    features = getattr(dataset, "features", None) or {}
    rows = dataset.with_format(None) if hasattr(dataset, "with_format") else dataset
    warnings: Counter[str] = Counter()
    for index, row in enumerate(rows):
        yield Record(_with_names(row, features), f"{name}, row {index}", warnings)
    log_warnings(name, warnings)


def _with_names(value: Any, feature: Any) -> Any:
    if isinstance(value, Mapping) and isinstance(feature, Mapping):
        return {key: _with_names(item, feature.get(key)) for key, item in value.items()}
    if isinstance(value, list) and hasattr(feature, "feature"):
        return [_with_names(item, feature.feature) for item in value]
    if isinstance(value, int) and value >= 0 and hasattr(feature, "names"):
        return feature.names[value]
    return value
