"""`build_graph`: its arguments, and the stream of documents."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sized
from os import PathLike
from os.path import lexists
from pathlib import Path
from typing import Any

import regex
from networkx import MultiDiGraph
from tqdm.auto import tqdm

from ..checkpoints.loading import load
from ..formats import read_documents
from ..processing.aliases import Aliases, read_aliases
from ..processing.document import DataError, Document
from ..processing.inputs import each_input, read_input
from ..processing.questions import NamedLabels
from ..processing.rows import is_table
from .assembly import Assembly
from .findings import Reader
from .vocabulary import LABELS, RELATIONS

_LIKE_A_PATH = regex.compile(r"\S*(/|\.(txt|md|csv|tsv|jsonl?|xlsx|parquet))")


def build_graph(
    texts: Any,
    labels: NamedLabels | None = None,
    relations: NamedLabels | None = None,
    threshold: float = 0.5,
    *,
    model: Any = "open",
    coref: Any = "coref",
    verify: bool | None = None,
    aliases: Aliases | None = None,
    text_column: str | None = None,
    progress: bool | None = None,
) -> MultiDiGraph:
    """A graph whose nodes are the people and things in some texts, and whose edges quote their evidence.

    Args:
        texts: A text; the path of a file, a table or a folder; or a list, a DataFrame or a stream of texts.
        labels: The types of node, as for `predict`. By default the model's own, or else a general set with relations.
        relations: The types of edge, as for `predict`. With none, an edge counts the sentences that two nodes share.
        threshold: The least score of an entity, a pronoun and a relation.
        model: What finds entities and relations: a name as for `load`, a loaded model or a pipeline.
        coref: Likewise for coreference, or None to do without pronouns.
        verify: Whether `google/flan-t5-base` checks that each relation's sentence states it. By default it does for
            the `open` models and those that went on from them.
        aliases: The other names of a name, as in `{"Elizabeth Bennet": ["Lizzy", "Eliza"]}`.
        text_column: The column of a table that holds the texts, if its name does not say so.
        progress: Whether to show a progress bar; by default on a terminal and in a notebook.
    """
    documents, model, aliases = _documents(texts, text_column), _loaded(model), read_aliases(aliases)
    config = model.config
    if labels is None and config.named_labels and not config.entity_labels:
        labels, relations = LABELS, RELATIONS if relations is None and config.has_links else relations
    reader = Reader(model, _loaded(coref), labels, relations, threshold, aliases, verify)
    assembly = Assembly(config.symmetric_relations, aliases)
    total = len(texts) if isinstance(texts, Sized) and not isinstance(texts, str | dict) else None
    hidden = None if progress is None else not progress
    seen = Counter[Hashable]()
    for number, findings in enumerate(tqdm(reader(documents), total=total, unit=" documents", disable=hidden)):
        name = number if findings.document.id is None else findings.document.id
        seen[name] += 1
        assembly.add(findings, name if seen[name] == 1 else f"{name} ({seen[name]})")
    return assembly.graph()


def _loaded(model: Any) -> Any:
    return load(model)[0] if isinstance(model, str | PathLike) else getattr(model, "model", model)


def _documents(texts: Any, text_column: str | None) -> Iterator[Document]:
    """A lone string is a path if there is such a file, or if it could be nothing else."""
    is_path = isinstance(texts, str) and (lexists(texts) or _LIKE_A_PATH.fullmatch(texts))
    if is_path or isinstance(texts, PathLike):
        return read_documents(Path(texts), text_column=text_column)
    if isinstance(texts, list | tuple) and texts and all(isinstance(path, PathLike) for path in texts):
        return (document for path in texts for document in read_documents(path, text_column=text_column))
    rows = texts if text_column is None else _with_text(texts, text_column)
    return (read_input(value, "entities")[0] for value in each_input(rows))


def _with_text(table: Any, column: str) -> Iterator[dict[str, Any]]:
    for row in table.to_dict("records") if is_table(table) else table:
        if not isinstance(row, Mapping) or column not in row:
            raise DataError(f"the texts are not rows with the column {column!r}")
        yield {"id": row.get("id"), "text": row[column]}
