"""Layouts and their structures -> examples of plain lists -> padded batches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch

from .actions import Action, Mention
from .layout import Layout, Row

IGNORED = -100


class Link(NamedTuple):
    """A relation between two mentions, or a mention (the head) and another of its cluster."""

    head: int
    tail: int
    label: int = 0


@dataclass
class Example:
    """Consecutive windows of one document, between which links are scored.

    Attributes:
        actions: The actions of each row, where they are known.
        links: These number the mentions as the model does: those that a row owns, row by row, in closing order.
        passages: The passage of each of those mentions.
        annotations: For each row, the position and the slot of each annotated piece.
        links_only: Whether the actions are only followed, and not learnt.
    """

    rows: list[Row]
    annotations: list[list[tuple[int, int]]]
    actions: list[list[Action]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    passages: list[int] = field(default_factory=list)
    links_only: bool = False

    @property
    def length(self) -> int:
        return max(len(row.input_ids) for row in self.rows)


def owned_mentions(layout: Layout, mentions: Iterable[Mention]) -> list[list[Mention]]:
    """The mentions that each row reports, in the order in which the model numbers them."""
    rows = zip(layout.rows, layout.by_row(mentions), strict=True)
    return [[mention for mention in inside if mention.start in row.window.owned] for row, inside in rows]


class Gold(NamedTuple):
    """A labelled document, encoded once and not yet cut into examples."""

    whole: Example
    counts: list[int]  # How many mentions each row owns.
    relations: list[Link]
    clusters: list[list[int]]
    left_out: Counter[str]  # What could not be encoded, by cause.


def examples_of(documents: Iterable[Gold], size: int) -> tuple[list[Example], Counter[str]]:
    examples, left_out = [], Counter[str]()
    for gold in documents:
        examples += _cut_examples(gold, size)
        left_out += gold.left_out
    return examples, left_out


def _cut_examples(gold: Gold, size: int) -> list[Example]:
    """Training examples of `size` windows, or more where a relation or a sentence would be cut."""
    whole, counts, relations, clusters, _ = gold
    row_of = [row for row, count in enumerate(counts) for _ in range(count)]
    first_mention = list(accumulate(counts, initial=0))
    cuts = _cuts(whole.rows, [sorted((row_of[link.head], row_of[link.tail])) for link in relations], size)
    example_of = [number for number, (first, stop) in enumerate(pairwise(cuts)) for _ in range(first, stop)]
    examples = [
        Example(whole.rows[first:stop], whole.annotations[first:stop], whole.actions[first:stop])
        for first, stop in pairwise(cuts)
    ]
    for example, (first, stop) in zip(examples, pairwise(cuts), strict=True):
        example.links_only = whole.links_only
        example.passages = [
            whole.rows[row].window.passage for row in row_of[first_mention[first] : first_mention[stop]]
        ]
    links = list(relations)
    for cluster in clusters:
        first_in_example: dict[int, int] = {}
        links += [Link(m, first_in_example.setdefault(example_of[row_of[m]], m)) for m in sorted(cluster)]
    for head, tail, label in links:
        number = example_of[row_of[head]]
        origin = first_mention[cuts[number]]
        examples[number].links.append(Link(head - origin, tail - origin, label))
    return examples


def _cuts(rows: Sequence[Row], joined: Iterable[Sequence[int]], size: int) -> list[int]:
    crossed = {row for first, last in joined for row in range(first + 1, last + 1)}
    cuts = [0]
    for row, (left, right) in enumerate(pairwise(rows), start=1):
        if row - cuts[-1] >= size and row not in crossed and left.window.passage != right.window.passage:
            cuts.append(row)
    return [*cuts, len(rows)] if rows else []


def annotate(layout: Layout, labels: Sequence[str]) -> list[list[tuple[int, int]]]:
    """Each label has two slots, for a span's first word and for its others, so that neighbours stay apart."""
    slots: dict[int, list[int]] = {}
    for span in layout.document.annotations if labels else ():
        if span.type not in labels:
            raise layout.document.error(f"the model lacks the annotation label {span.type!r}; it has {list(labels)}")
        for index, word in enumerate(layout.words.covering(span)):
            slots.setdefault(word, []).append(2 * labels.index(span.type) + (index > 0))
    return [
        [
            (position, slot)
            for word, start, stop in zip(row.window.words, row.starts, row.stops, strict=True)
            for slot in slots.get(word, ())
            for position in range(start, stop)
        ]
        if slots
        else []
        for row in layout.rows
    ]


def batch_sources(examples: Sequence[Example], pad_id: int, annotation_slots: int) -> dict[str, torch.Tensor]:
    """What the encoder reads; the model's `forward` gives the shapes."""
    rows = [row for example in examples for row in example.rows]
    batch = {
        "input_ids": _pad([row.input_ids for row in rows], pad_id),
        "attention_mask": _pad([[1] * len(row.input_ids) for row in rows], 0),
        "gaps": _pad([row.gaps for row in rows], 0),
        "copy_range": _table([(row.copy_start, row.copy_end) for row in rows], 2),
        "places": _table([(n, row.window.passage) for n, example in enumerate(examples) for row in example.rows], 2),
    }
    if annotation_slots:
        marked = enumerate(chain.from_iterable(example.annotations for example in examples))
        index = _table([(row, *mark) for row, marks in marked for mark in marks], 3)
        batch["annotations"] = torch.zeros(*batch["input_ids"].shape, annotation_slots, dtype=torch.bool)
        batch["annotations"][index.unbind(1)] = True
    return batch


def batch_names(examples: Sequence[Example], pieces: int) -> dict[str, torch.Tensor]:
    prompts = [row.prompt for example in examples for row in example.rows if row.prompt]
    return {
        "entity_names": _pad([prompt.entity_names for prompt in prompts], 0, pieces),
        "relation_names": _pad([prompt.relation_names for prompt in prompts], 0, pieces),
    }


def batch_actions(examples: Sequence[Example]) -> tuple[torch.Tensor, ...]:
    """The kinds, pairings and labels of the actions. A row whose actions are unknown holds only padding."""
    rows = [actions for example in examples for actions in example.actions or [[]] * len(example.rows)]
    fills = Action(kind=IGNORED)
    return tuple(_pad([[action[part] for action in row] for row in rows], fill) for part, fill in enumerate(fills))


def batch_links(examples: Sequence[Example]) -> torch.Tensor:
    origins = accumulate((len(example.passages) for example in examples), initial=0)
    shifted = zip(examples, origins, strict=False)
    return _table([(h + origin, t + origin, label) for example, origin in shifted for h, t, label in example.links], 3)


def unbatch_steps(prediction: Mapping[str, torch.Tensor]) -> Iterator[list[list[Any]]]:
    """For each window, the kinds, pairings, labels and scores of its actions, without padding."""
    columns = [prediction[name].cpu().numpy() for name in ("actions", "pairings", "entity_types", "span_scores")]
    for row, length in enumerate((columns[0] != IGNORED).sum(1).tolist()):
        yield [column[row, :length].tolist() for column in columns]


def unbatch_links(prediction: Mapping[str, torch.Tensor], counts: Sequence[int]) -> list[list[tuple[Link, float]]]:
    """The links of each document with their scores, given how many mentions each has."""
    homes = [(document, mention) for document, count in enumerate(counts) for mention in range(count)]
    links: list[list[tuple[Link, float]]] = [[] for _ in counts]
    for (head, tail, label), score in zip(
        prediction["links"].tolist(), prediction["link_scores"].tolist(), strict=True
    ):
        links[homes[head][0]].append((Link(homes[head][1], homes[tail][1], label), score))
    return links


def unbatch_antecedents(prediction: Mapping[str, torch.Tensor], counts: Sequence[int]) -> Iterator[Iterator[Any]]:
    """For each document and each of its mentions, the possible antecedents with their probabilities."""

    def options(antecedents: torch.Tensor, scores: torch.Tensor) -> list[tuple[int, float]]:
        return [option for option in zip(antecedents.tolist(), scores.tolist(), strict=True) if option[1]]

    antecedents, scores = prediction["antecedents"].cpu(), prediction["antecedent_scores"].cpu()
    for first, stop in pairwise(accumulate(counts, initial=0)):
        yield map(options, antecedents[first:stop] - first, scores[first:stop])


def _pad(rows: Sequence[list[int]], fill: int, width: int | None = None) -> torch.Tensor:
    padded = np.full((len(rows), width or max(map(len, rows), default=1)), fill, dtype=np.int64)
    for line, row in zip(padded, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(padded)


def _table(rows: Sequence[Any], width: int) -> torch.Tensor:
    return torch.from_numpy(np.array(rows, dtype=np.int64).reshape(len(rows), width))
