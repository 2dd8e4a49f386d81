"""A graph that is kept: read it back, look nodes up, and take documents out."""

import json
from collections import defaultdict
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from networkx import MultiDiGraph, node_link_graph

from ..processing.document import DataError
from ..processing.english_names import read_name
from .assembly import FORMAT_VERSION, assemble, document_names
from .format_1 import records_and_settings
from .records import Record
from .updating import is_same_file

_OF_A_NODE = {"name", "type", "aliases", "mentions", "evidence"}
_OF_AN_EDGE = {"type", "score", "weight", "evidence", "through_pronoun", "symmetric"}


def read_graph(path: str | PathLike[str]) -> MultiDiGraph:
    """The graph in a `.json` file that `write_graph` or `asp-hf graph` wrote, in this release or an earlier one."""
    if Path(path).suffix.lower() != ".json":
        raise DataError(f"{path}: a graph is read from its .json file; the other formats are for other programs")
    try:
        data = json.loads(Path(path).read_bytes())
    except json.JSONDecodeError as error:
        raise DataError(f"{path}, line {error.lineno}: this is not JSON, or is cut short ({error.msg})") from None
    except (UnicodeDecodeError, RecursionError) as error:
        raise DataError(f"{path}: this is not JSON ({error})") from None
    try:
        if (version := data["graph"].get("format_version", 1)) > FORMAT_VERSION:
            raise DataError(f"{path}: this graph was saved in format {version}; upgrade asp-hf to read it")
        graph = node_link_graph(data, directed=True, edges="edges")
        parts = [(_OF_A_NODE, node) for _, node in graph.nodes(data=True)]
        for needed, attributes in parts + [(_OF_AN_EDGE, edge) for *_, edge in graph.edges(data=True)]:
            if missing := needed - attributes.keys():
                raise KeyError(min(missing))
        assemble(*stored_in(graph))  # So that damage is met here, and not after new documents were read.
    except DataError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise DataError(f"{path}: this is not a graph that asp-hf wrote, or is damaged ({cause})") from None
    return graph


def remove_documents(graph: MultiDiGraph, documents: Iterable[int | str | PathLike[str]]) -> MultiDiGraph:
    """A new graph, as if these documents had never been read.

    Args:
        documents: Each as the evidence names it, or the name or path of a file, for all the documents in it.
    """
    records, settings = stored_in(graph)
    by_name, by_file = defaultdict(list), defaultdict(list)
    for number, (name, record) in enumerate(zip(document_names(records), records, strict=True)):
        by_name[str(name)].append(number)
        by_file[Path(record["file"] or "").name].append(number)
    gone = set()
    for wanted in map(str, [documents] if isinstance(documents, int | str | PathLike) else documents):
        in_file = [n for n in by_file[Path(wanted).name] if is_same_file(records[n]["file"], wanted)]
        of_format_1 = [n for n in by_name[Path(wanted).stem] if not records[n]["text_digest"]]  # It kept no files.
        found = by_name[wanted] or [n for n in in_file if records[n]["file"] == wanted] or in_file or of_format_1
        if not found:
            raise DataError(f"the graph has no document or file {wanted!r}")
        if len(files := sorted({str(records[number]["file"]) for number in found})) > 1:
            raise DataError(f"{wanted!r} may be {files[0]} or {files[1]}; say which")
        gone.update(found)
    return with_additions_of(graph, assemble((r for n, r in enumerate(records) if n not in gone), settings))


def find_nodes(graph: MultiDiGraph, name: str) -> list[str]:
    """The keys of the nodes with this name or alias, however it is spelt, with the most mentioned first."""

    def forms(spelling: str) -> set[str]:
        thing, person = read_name(spelling, False), read_name(spelling, True)
        return {thing.plain, person.plain}

    def has_name(node: dict[str, Any]) -> bool:
        return any(wanted & (forms(each) | short_forms(each)) for each in (node["name"], *node["aliases"]))

    def short_forms(spelling: str) -> set[str]:
        """Without a title or a legal form."""
        read = read_name(spelling)
        return set() if read.generation else {read.joined(read.words)}

    wanted = forms(name)
    found = [key for key, node in graph.nodes(data=True) if key == name or has_name(node)]
    return sorted(found, key=lambda key: -len(graph.nodes[key]["mentions"]))


def stored_in(graph: MultiDiGraph) -> tuple[list[Record], dict[str, Any]]:
    """The records of a graph's documents, and the settings that it was built with."""
    if not isinstance(graph, MultiDiGraph):
        raise TypeError(f"Expected a graph from `build_graph` or `read_graph`, not {type(graph).__name__}.")
    if "documents" in graph.graph:
        return list(graph.graph["documents"]), dict(graph.graph["settings"])
    return records_and_settings(graph)


def with_additions_of(old: MultiDiGraph, new: MultiDiGraph) -> MultiDiGraph:
    """Attributes that the user added stay with the nodes and edges that are still there."""
    new.graph = old.graph | new.graph
    for before, after in ((old.nodes, new.nodes), (old.edges, new.edges)):
        for key, attributes in before.items():
            if (added := attributes.keys() - _OF_A_NODE - _OF_AN_EDGE) and key in after:
                after[key].update({name: attributes[name] for name in added})
    return new
