"""Label Studio's exports: the full JSON, and JSON-MIN and CSV, which have a record for each annotation."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...processing.document import DataError, Document
from ..offsets import Mark
from ..records import Record
from ..standoff import Standoff
from .tasks import annotated

_ADDRESS = re.compile(r"(?:(?:https?|s3|gs|azure-blob)://|/data/(?:upload|local-files)/)\S+")


def recognises(record: Record) -> bool:
    is_short = _region_keys(record) or {"annotation_id", "text"} <= record.fields.keys()
    return _is_full(record) or bool(is_short)


def parse(record: Record) -> Iterator[Document]:
    """The short exports have the spans under the name of their control, and no relations."""
    if _is_full(record):
        text, results = _task_text(record["data"]), _chosen_results(record)
    else:
        text = record["text"]
        results = [{"type": "labels", "value": span} for key in _region_keys(record) for span in record.list_of(key)]
    if results is None:
        return
    marks = [mark for result in results if result["type"] == "labels" for mark in _marks(result)]
    if isinstance(text, str) and _ADDRESS.fullmatch(text):
        if any(mark.quote is None or mark.is_misquoted(text) for mark in marks):
            raise DataError(f"the task holds the address {text!r} in place of the text that was labelled; put that in")
        record.warnings["tasks whose text is only an address"] += 1
    labels = Standoff.of(text, marks, record.warnings)
    for result in results:
        if result["type"] == "relation":
            _add_relations(labels, result)
        elif result["type"] != "labels":
            record.warnings[f"results of the type {result['type']!r} skipped"] += 1
    yield labels.to_document(record.identifier("id"))


def merge(parsed: Iterable[tuple[Record, Document]]) -> Iterator[Document]:
    """Of the records of one task, keep the first."""
    seen = set()
    for record, document in annotated(parsed, _is_annotated):
        task = (document.id, hash(document.text))
        if task in seen and document.id is not None and not _is_full(record):
            record.warnings["further annotations of the same task skipped"] += 1
        else:
            seen.add(task)
            yield document


def _is_annotated(record: Record) -> bool:
    if _is_full(record):
        return bool(record.fields.get("annotations") or record.fields.get("completions"))
    return record.fields.get("annotation_id") not in (None, "") or bool(_region_keys(record))


def _is_full(record: Record) -> bool:
    return isinstance(record.fields.get("data"), Mapping)


def _region_keys(record: Record) -> list[str]:
    return [key for key in record.fields if record.first_item_has(key, "labels")]


def _chosen_results(record: Record) -> list[Any] | None:
    """Of several annotations of one task, the one marked as ground truth, else the first."""
    annotations = record.list_of("annotations") or record.list_of("completions")
    if not annotations:
        return []
    finished = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not finished:
        record.warnings["cancelled tasks skipped"] += 1
        return None
    record.warnings["further annotations of the same task skipped"] += len(finished[1:])
    return max(finished, key=lambda annotation: bool(annotation.get("ground_truth")))["result"]


def _task_text(data: Mapping[str, Any]) -> str:
    keys = ["text"] if "text" in data else [key for key, value in data.items() if isinstance(value, str)]
    if len(keys) != 1:
        raise DataError(f"it is unclear which of {list(data)} in 'data' is the text; name it with --text-column")
    return data[keys[0]]


def _marks(result: Mapping[str, Any]) -> Iterator[Mark]:
    region = result["value"]
    names = region.get("labels") or [None]
    for name in [names] if isinstance(names, str) else names:
        yield Mark([(region["start"], region["end"])], name, result.get("id"), region.get("text"))


def _add_relations(labels: Standoff, result: Mapping[str, Any]) -> None:
    forward = (result["from_id"], result["to_id"])
    pairs = {"left": [forward[::-1]], "bi": [forward, forward[::-1]]}.get(result.get("direction", ""), [forward])
    for label in result.get("labels") or ["relation"]:
        for head, tail in pairs:
            labels.add_relation(head, tail, label)
