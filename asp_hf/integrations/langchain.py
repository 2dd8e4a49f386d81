"""Graph documents for LangChain, in place of its `LLMGraphTransformer`. This needs the extra `langchain`."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship

from .passage_graphs import PassageGraphs


class ASPGraphTransformer:
    """Takes the arguments of `build_graph`, such as `labels`, `relations` and `model`."""

    def __init__(self, labels: Any = None, relations: Any = None, **options: Any) -> None:
        self._graphs = PassageGraphs(labels=labels, relations=relations, **options)

    def convert_to_graph_documents(self, documents: Sequence[Any], config: Any = None) -> list[GraphDocument]:
        """One for each document. The documents of one call are read together, so a thing has one id in all of them."""
        converted = []
        for source, (things, facts) in zip(documents, self._graphs([d.page_content for d in documents]), strict=True):
            nodes = {each.key: Node(id=each.key, type=each.type, properties=each.properties) for each in things}
            links = [
                Relationship(
                    source=nodes[each.head], target=nodes[each.tail], type=each.type, properties=each.properties
                )
                for each in facts
            ]
            converted.append(GraphDocument(nodes=list(nodes.values()), relationships=links, source=source))
        return converted

    async def aconvert_to_graph_documents(self, documents: Sequence[Any], config: Any = None) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)
