"""Score relations by name on public sets, with no training.

python -m benchmarks.relations open data --split test
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import asp_hf
from asp_hf import Document
from hub_cards.sources.repositories import Cache

from . import relation_sets
from .relation_sets import RelationSet

SETS: dict[str, Callable[[Path, Cache, str], RelationSet]] = {
    "conll04": relation_sets.conll04,
    "core": relation_sets.core,
    "crossre-ai": partial(relation_sets.crossre, "ai"),
    "crossre-literature": partial(relation_sets.crossre, "literature"),
    "webnlg": relation_sets.webnlg,
}


def inputs_of(scored: RelationSet) -> Iterator[Any]:
    for document in scored.gold:
        spans = [{"start": span.start, "end": span.end} for span in document.entities]
        yield document.unlabelled().to_dict() | {"entities": spans} if scored.gives_spans else document


def facts_of(documents: Sequence[Document], scored: RelationSet) -> set[tuple[Any, ...]]:
    facts = set()
    for number, document in enumerate(documents):
        spans = [(span.start, span.end, span.type if scored.is_strict else None) for span in document.entities]
        links = sorted(document.relations, key=lambda link: -(link.score or 0))
        for link in links[:1] if scored.one_answer else links:
            ends = spans[link.head], spans[link.tail]
            facts.add((number, link.type, frozenset(ends) if link.type in scored.symmetric else ends))
    return facts


def report(scored: RelationSet, predicted: Sequence[Document]) -> str:
    gold, found = facts_of(scored.gold, scored), facts_of(predicted, scored)
    right = 100 * len(gold & found)
    return (
        f"F1 {2 * right / (len(gold) + len(found)):.1f}, P {right / max(1, len(found)):.1f}, R {right / len(gold):.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--cache", type=Cache, default="runs/repositories", help="where fetched repositories are kept")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--sample", type=int, metavar="N", help="score only so many documents of each set")
    parser.add_argument("--no-verify", dest="options", action="store_const", const={"verify": False}, default={})
    arguments = parser.parse_args()
    model, processor = asp_hf.load(arguments.model)
    for name in arguments.sets:
        scored = SETS[name](arguments.data, arguments.cache, arguments.split)
        if arguments.sample:
            scored.gold = Random(0).sample(scored.gold, min(arguments.sample, len(scored.gold)))
        processor.names = scored.names
        predicted = list(asp_hf.predict(model, processor, inputs_of(scored), **arguments.options))
        print(f"{name}: {report(scored, predicted)}", flush=True)


if __name__ == "__main__":
    main()
