"""The JSON exports of doccano, Prodigy and Label Studio."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..processing.document import DataError, Document, Span
from .records import Record
from .standoff import Standoff

DOCCANO_KEYS = ("entities", "label", "labels")


def parse_doccano(record: Record) -> Iterator[Document]:
    """Spans are `[start, end, label]`, or objects with ids in a project that has relations."""
    labels = Standoff(record.fields[record.first_present("text", "data") or "text"])
    for key in DOCCANO_KEYS:
        for span in record.list_of(key):
            if isinstance(span, Mapping):
                labels.add_entity(span.get("id"), Span(span["start_offset"], span["end_offset"], span["label"]))
            else:
                start, end, label = span
                labels.add_entity(None, Span(start, end, label))
    for link in record.list_of("relations"):
        labels.add_relation(link["from_id"], link["to_id"], link["type"])
    yield labels.to_document(record.identifier("id"))


def parse_prodigy(record: Record) -> Iterator[Document]:
    """Only accepted tasks count. A relation may join plain words, which become entities without a type."""
    if record.fields.get("answer") not in ("accept", None):
        record.warnings["rejected or ignored tasks skipped"] += 1
        return
    labels = Standoff(record.fields["text"])
    for span in record.list_of("spans"):
        labels.add_entity(_bounds(span), Span(*_bounds(span), span["label"]), span.get("text"))
    for link in record.list_of("relations"):
        arguments = link["head_span"], link["child_span"]
        for span in arguments:
            if _bounds(span) not in labels:
                labels.add_entity(_bounds(span), Span(*_bounds(span), span.get("label")))
        labels.add_relation(_bounds(arguments[0]), _bounds(arguments[1]), link["label"])
    yield labels.to_document(record.identifier("id"))


def parse_label_studio(record: Record) -> Iterator[Document]:
    """The full export, or JSON-MIN, which has the spans under the name of their control and no relations."""
    if isinstance(record.fields.get("data"), Mapping):
        results = _chosen_results(record)
        if results is None:
            return
        labels = Standoff(_task_text(record.fields["data"]))
    else:
        results = [{"type": "labels", "value": span} for key in region_keys(record) for span in record.list_of(key)]
        labels = Standoff(record.fields["text"])
    # Relations may be listed before their regions.
    for result in sorted(results, key=lambda result: result["type"] == "relation"):
        _add_result(labels, result, record)
    yield labels.to_document(record.identifier("id"))


def region_keys(record: Record) -> list[str]:
    """The keys under which a JSON-MIN record lists spans."""
    return [key for key in record.fields if isinstance(item := record.first_item(key), Mapping) and "labels" in item]


def _bounds(span: Mapping[str, Any]) -> tuple[int, int]:
    return span["start"], span["end"]


def _chosen_results(record: Record) -> list[Any] | None:
    """Of several annotations of one task, the one marked as ground truth, else the first."""
    annotations = record.list_of("annotations") or record.list_of("completions")
    if not annotations:
        record.warnings["tasks that nobody annotated, read as text without labels"] += 1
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
        raise DataError(f"it is unclear which of {list(data)} in 'data' is the text; rename that key to 'text'")
    return data[keys[0]]


def _add_result(labels: Standoff, result: Mapping[str, Any], record: Record) -> None:
    if result["type"] == "labels":
        region = result["value"]
        for label in region.get("labels") or [None]:
            labels.add_entity(result.get("id"), Span(*_bounds(region), label), region.get("text"))
    elif result["type"] == "relation":
        forward = (result["from_id"], result["to_id"])
        pairs = {"left": [forward[::-1]], "bi": [forward, forward[::-1]]}.get(result.get("direction", ""), [forward])
        for label in result.get("labels") or ["relation"]:
            for head, tail in pairs:
                labels.add_relation(head, tail, label)
    else:
        record.warnings[f"results of the type {result['type']!r} skipped"] += 1
