"""`build_graph`: its settings, its models, and the way of documents through them."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from networkx import MultiDiGraph
from tqdm.auto import tqdm

from ..checkpoints.catalogue import FOLDER
from ..checkpoints.loading import load
from ..processing.aliases import Aliases, read_aliases
from ..processing.document import Document
from ..processing.questions import NamedLabels
from ..processing.templates import read_templates
from .assembly import assemble
from .findings import Reader
from .inputs import documents_in
from .keeping import stored_in, with_additions_of
from .records import Record, contents_of
from .updating import Update, portable
from .vocabulary import LABELS, RELATIONS

_DEFAULTS = {"model": "open", "coref": "coref", "aliases": {}, "names": {}} | dict.fromkeys(
    ("labels", "relations", "threshold", "verify")
)


def build_graph(
    texts: Any,
    labels: NamedLabels | None = None,
    relations: NamedLabels | None = None,
    threshold: float | None = None,
    *,
    events: Mapping[str, str] | None = None,
    into: MultiDiGraph | None = None,
    model: Any = None,
    coref: Any = True,
    verify: bool | None = None,
    aliases: Aliases | None = None,
    text_column: str | None = None,
    progress: bool | None = None,
) -> MultiDiGraph:
    """A graph whose nodes are the people and things in some texts, and whose edges quote their evidence.

    Args:
        texts: A text; the path of a file, a table or a folder; a list of paths; or a list, a DataFrame or a stream of
            texts.
        labels: The types of node, as for `predict`. By default the model's own, or else a general set with relations.
        relations: The types of edge, as for `predict`. With none, an edge counts the sentences that two nodes share.
        threshold: The least score of an entity, a pronoun and a relation. By default it is 0.5, but 0.7 for the
            relations of a model that has none of its own, such as `open`.
        events: Templates, as for `predict`. Each event is a node, with an edge to each of its arguments.
        into: A graph whose documents the new graph has too, and whose settings are the defaults. A document replaces
            one with its id and file, and is read only if it has changed.
        model: What finds entities and relations: a name as for `load`, a loaded model or a pipeline; by default `open`.
        coref: Likewise for coreference, by default `coref`; or None to do without pronouns.
        verify: Whether each relation is checked against its sentence, as for `predict`.
        aliases: The other names of a name, as in `{"Elizabeth Bennet": ["Lizzy", "Eliza"]}`.
        text_column: The column of a table that holds the texts, if its name does not say so.
        progress: Whether to show a progress bar; by default on a terminal and in a notebook.
    """
    given = {"labels": labels, "relations": relations, "threshold": threshold, "verify": verify, "aliases": aliases}
    read_templates(events)  # A faulty one is refused before any model loads.
    builder = Builder(
        into, {**given, "events": events, "model": model, "coref": None if coref is True else coref or False}
    )
    return builder.build(*documents_in(texts, text_column), progress)


@dataclass
class Builder:
    """Loads a model only when a document needs it.

    Attributes:
        given: The settings that differ from the graph's and the defaults. The others are None; no `coref` is False.
        loading: The options of `load`.
        journal: As for `Update`.
    """

    into: MultiDiGraph | None
    given: Mapping[str, Any]
    loading: Mapping[str, Any] = field(default_factory=dict)
    journal: Path | None = None
    _models: dict[str, Any] = field(default_factory=dict)

    def build(self, documents: Iterable[Document], total: int | None, progress: bool | None) -> MultiDiGraph:
        records, stored = ([], {}) if self.into is None else stored_in(self.into)
        settings = self._settings(stored)
        revisions = [_revision(settings[role]) for role in ("model", "coref")]
        update, waiting = Update(records, settings | {"revisions": revisions}, self.journal), deque[Record]()
        bar = tqdm(total=total, unit=" documents", disable=None if progress is None else not progress)

        def unread() -> Iterator[Document]:
            for document in documents:
                if record := update.add(document):
                    waiting.append(record)
                    yield document
                else:
                    bar.update()

        with bar:
            if first := next(rest := unread(), None):
                model, coref = self._model("model", settings), self._model("coref", settings)
                asked = {key: settings[key] for key in ("labels", "relations", "threshold", "aliases", "verify")}
                for findings in Reader(model, coref, **asked, events=settings.get("events"))(chain([first], rest)):
                    update.fill(waiting.popleft(), contents_of(findings, set(model.config.symmetric_relations)))
                    bar.update()
        graph = assemble(update.records, settings)
        return graph if self.into is None else with_additions_of(self.into, graph)

    def _settings(self, stored: dict[str, Any]) -> dict[str, Any]:
        """As JSON holds them, so that they are the same after saving and reading."""
        given = {key: value for key, value in self.given.items() if value is not None}
        for role in {"model", "coref"} & given.keys():
            if not isinstance(given[role], str | PathLike | bool):
                self._models[role] = getattr(given[role], "model", given[role])
            given[role] = _name_of(self._models[role].name_or_path if role in self._models else given[role])
        given["aliases"] = stored.get("aliases", {}) | read_aliases(given.get("aliases"))
        given = json.loads(json.dumps(given, default=_as_json))
        settings = _DEFAULTS | stored | given
        if "labels" in given and "relations" not in given and given["labels"] != stored.get("labels"):
            settings["relations"] = None
        if settings["labels"] is None:
            config = self._model("model", settings).config
            if config.named_labels and not config.entity_labels:
                usual = RELATIONS if settings["relations"] is None and config.has_links else settings["relations"]
                settings |= json.loads(json.dumps({"labels": LABELS, "relations": usual}))
        return settings

    def _model(self, role: str, settings: Mapping[str, Any]) -> Any:
        if role not in self._models and settings[role] is not False:
            if not settings[role]:
                raise ValueError(f"The graph was built with a model that was never saved; pass it again as `{role}`.")
            self._models[role], processor = load(settings[role], **self.loading)
            if role == "model":
                processor.names = {**(processor.names or {}), **settings["names"]}
        return self._models.get(role)


def _name_of(model: Any) -> Any:
    """What will load the model again: a bundled model's name, a Hub id or a folder."""
    if not model or not Path(model).is_dir():
        return model and str(model)
    if Path(model).parent == FOLDER:
        return Path(model).name
    path = portable(model)
    return str(model) if not Path(model).is_absolute() else path if "/" in path else f"./{path}"


def _revision(model: Any) -> int | None:
    """A model that is trained again into its folder is another model, and its documents are read again."""
    files = Path(model).glob("*.safetensors") if model else ()
    return max((file.stat().st_mtime_ns for file in files), default=None)


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else sorted(value) if isinstance(value, set) else list(value)
