"""Score events by name, with no training.

python -m benchmarks.events open --split test

Each event that is found is paired with at most one that is labelled, of the same type and with overlapping first and
second slots. A role is right if its event has a partner, and its span overlaps that of the same role there.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import yaml

import asp_hf
from asp_hf import Argument, Document, Event, Span
from asp_hf.metrics import score
from hub_cards.sources.event_corpora import phee
from hub_cards.sources.plain_text import WIKINEWS
from hub_cards.sources.repositories import Cache, lines

NEWS = yaml.safe_load(Path(__file__).with_name("news_events.yaml").read_bytes())
PHEE = {"Adverse_event": "{Treatment:drug} caused {Effect:adverse effect} in {Subject:patient}"}
Roles = list[tuple[str, Span]]


def news(cache: Cache, split: str) -> Iterator[Document]:
    records = (json.loads(line) for text in cache.texts(WIKINEWS, "text/AA/wiki_*") for line in lines(text))
    articles = {int(record["id"]): record["text"] for record in records}
    for row in NEWS[split]:
        spans, events = list[Span](), []
        for kind, roles in (pair for event in row["events"] for pair in event.items()):
            events.append(Event(kind, None, [Argument(role, len(spans) + n) for n, role in enumerate(roles)]))
            spans += [Span(*bounds) for bounds in roles.values()]
        yield Document(articles[row["article"]][slice(*row["at"])], entities=spans, events=events)


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def exact(one: Span, other: Span) -> bool:
    return (one.start, one.end) == (other.start, other.end)


def pairs(gold: Document, found: Document) -> Iterator[tuple[Roles, Roles]]:
    def roles(document: Document) -> list[tuple[str, Roles]]:
        return [(e.type, [(a.role, document.entities[a.entity]) for a in e.arguments]) for e in document.events]

    free = roles(found)
    for kind, wanted in roles(gold):
        fitting = (each for each in free if each[0] == kind and right(wanted[:2], each[1], overlap) == 2)
        if partner := next(fitting, None):
            free.remove(partner)
            yield wanted, partner[1]


def right(wanted: Roles, given: Roles, fits: Callable[[Span, Span], bool]) -> int:
    return sum(any(role == other and fits(span, found) for other, found in given) for role, span in wanted)


def report(gold: Sequence[Document], found: Sequence[Document]) -> str:
    paired = [pair for documents in zip(gold, found, strict=True) for pair in pairs(*documents)]
    wanted, given = (sum(len(event.arguments) for each in side for event in each.events) for side in (gold, found))
    near, same = (100 * sum(right(*pair, fits) for pair in paired) for fits in (overlap, exact))
    empty = [bool(guess.events) for truth, guess in zip(gold, found, strict=True) if not truth.events]
    return (
        f"role F1 {2 * near / (wanted + given):.1f}, P {near / max(1, given):.1f}, R {near / wanted:.1f}; "
        f"with exact spans {2 * same / (wanted + given):.1f}; "
        f"{len(paired)} of {sum(len(each.events) for each in gold)} events; "
        f"an event in {sum(empty)} of {len(empty)} sentences that have none"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--cache", type=Cache, default="runs/repositories", help="where fetched repositories are kept")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--phee", type=int, default=100, metavar="N", help="how many sentences of PHEE to score")
    arguments = parser.parse_args()
    model, processor = asp_hf.load(arguments.model)
    gold = list(news(arguments.cache, arguments.split))
    found = list(asp_hf.predict(model, processor, gold, events=NEWS["templates"]))
    print(f"news: {report(gold, found)}", flush=True)
    if arguments.phee:
        gold = Random(0).sample(list(phee(arguments.cache, arguments.split)), arguments.phee)
        gold = [each.keep_entities(lambda span: span.type != "Potential_therapeutic_event") for each in gold]
        scores = score(gold, asp_hf.predict(model, processor, gold, events=PHEE))
        figures = (100 * scores[f"argument_{name}"] for name in ("f1", "precision", "recall"))
        print("PHEE, exact spans: argument F1 {:.1f}, P {:.1f}, R {:.1f}".format(*figures))


if __name__ == "__main__":
    main()
