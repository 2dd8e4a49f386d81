"""An extractor for LlamaIndex's `PropertyGraphIndex`. This needs the extra `llama-index`."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.graph_stores.types import KG_NODES_KEY, KG_RELATIONS_KEY, EntityNode, Relation
from llama_index.core.schema import BaseNode, MetadataMode, TransformComponent

from .passage_graphs import PassageGraphs


class ASPGraphExtractor(TransformComponent):
    """Takes the arguments of `build_graph`, such as `labels`, `relations` and `model`."""

    settings: str  # LlamaIndex caches a component's results by its fields.
    _graphs: PassageGraphs

    def __init__(self, labels: Any = None, relations: Any = None, **options: Any) -> None:
        super().__init__(**{"settings": repr((labels, relations, options))})
        self._graphs = PassageGraphs(labels=labels, relations=relations, **options)

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        """What earlier extractors found stays. As in theirs, each finding carries its passage's metadata."""
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        for node, (things, facts) in zip(nodes, self._graphs(texts), strict=True):
            entities, relations = (list(node.metadata.pop(key, [])) for key in (KG_NODES_KEY, KG_RELATIONS_KEY))
            for thing in things:
                own = {"aliases": thing.properties["aliases"]}
                entities.append(EntityNode(name=thing.key, label=thing.type, properties=node.metadata | own))
            for fact in facts:
                head, tail = EntityNode(name=fact.head).id, EntityNode(name=fact.tail).id  # An id has no quotes.
                properties = node.metadata | fact.properties
                relations.append(Relation(label=fact.type, source_id=head, target_id=tail, properties=properties))
            node.metadata |= {KG_NODES_KEY: entities, KG_RELATIONS_KEY: relations}
        return nodes
