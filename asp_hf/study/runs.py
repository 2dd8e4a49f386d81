"""Fitting each model once. Its predictions are kept on disk, so an interrupted study resumes."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..formats import atomic_write, read_documents, write_documents
from ..processing.document import DataError, Document
from .learner import Job, Learner

logger = logging.getLogger(__name__)

Predictions = dict[str, list[Document]]  # by the name of the split


class Splits(NamedTuple):
    train: Sequence[Document]
    dev: Sequence[Document]
    test: Sequence[Document]


def run(learner: Learner, job: Job, splits: Mapping[str, Sequence[Document]]) -> Predictions:
    """The job's predictions for each split, kept beside its folder. The model is fitted only if some are missing."""
    paths = {split: job.folder.with_name(f"{split}.jsonl") for split in splits}
    if not all(path.exists() for path in paths.values()):
        logger.info("Fitting %s", job.folder.parent.name)
        job.folder.mkdir(parents=True, exist_ok=True)
        model = learner.fit(job)
        for split, documents in splits.items():
            write_documents(model.predict([document.unlabelled() for document in documents]), paths[split])
    return {split: list(read_documents(path, format="jsonl")) for split, path in paths.items()}


def claim_folder(folder: Path, splits: Splits, settings: Mapping[str, Any]) -> None:
    """Record what the runs in `folder` are made from, or refuse to add to runs that were made from something else."""
    data = {f"{name} data": _digest(documents) for name, documents in splits._asdict().items()}
    wanted = json.loads(json.dumps({**settings, **data}, default=str))  # as it will read back, with lists for tuples
    path = folder / "study.json"
    if not path.exists() and any(folder.glob("[!.]*")):
        raise DataError(f"{folder} holds files that are not a study's; choose an empty folder")
    # A first fit that failed at once, on a mistyped setting perhaps, has left nothing to protect.
    if any(entry.is_file() for entry in folder.glob("runs/**/*")):
        found = json.loads(path.read_text(encoding="utf-8"))
        if changed := sorted(key for key in wanted | found if wanted.get(key) != found.get(key)):
            raise DataError(f"{folder} holds runs that differ in {', '.join(changed)}; choose another folder")
    else:
        with atomic_write(path) as stream:
            json.dump(wanted, stream, indent=2)


def _digest(documents: Iterable[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(json.dumps(document.to_dict()).encode())
    return digest.hexdigest()
