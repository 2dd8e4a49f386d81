"""The paper's five metrics, and its tables of them.

Each metric is put as an F1 over spans, so that the package's scoring and bootstrap serve for all. With one span a
word, typed by the word's tags, F1 is accuracy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from asp_hf.processing.document import Document, Span
from asp_hf.study import Entities, Layer, Setup
from asp_hf.study.report import markdown_table, points
from asp_hf.study.results import Difference

from .tags import to_tags

METRICS = {  # and the layers that each needs
    "Jnt Acc": ("pos", "chunk"),
    "POS Acc": ("pos",),
    "Chn Acc": ("chunk",),
    "Chn F": ("chunk",),
    "Lin Int": ("pos", "chunk"),
}
ROWS = {
    "joint": "Joint (Acc)",
    "interpolated": "Joint (Lin Int)",
    "other_only": "POS Only",
    "target_only": "Chunk Only",
    "gold_pipeline": "Chunk w/ True POS",
    "noisy_pipeline": "Chunk w/ Noisy POS",
}
_TO_IOB2 = str.maketrans("SE", "BI")


class Labelling:
    """The test sentences as a set-up labels them, or as the corpus does."""

    def __init__(self, layers: Mapping[str, Sequence[Document]]) -> None:
        self._spans: dict[str, list[Document]] = {}
        self.layers = {name: list(map(Layer(name).isolate, documents)) for name, documents in layers.items()}

    def spans(self, metric: str) -> list[Document]:
        """The documents whose entity F1 is the metric."""
        if metric == "Chn F":
            return self.layers["chunk"]
        if metric not in self._spans:
            layers = [self.layers[name] for name in METRICS[metric]]
            self._spans[metric] = [_typed_words(sentence) for sentence in zip(*layers, strict=True)]
        return self._spans[metric]


class Table:
    """The test scores of one study's set-ups."""

    def __init__(self, test: Sequence[Document], setups: Sequence[Setup]) -> None:
        self.gold = Labelling({"pos": test, "chunk": test})
        self.rows = {
            setup.name: Labelling({name: splits["test"] for name, splits in setup.predictions.items()})
            for setup in setups
        }

    def score(self, row: Labelling, metric: str) -> float:
        return fmean(Entities().score(self.gold.spans(part), row.spans(part)) for part in _parts(metric))

    def difference(self, row: Labelling, baseline: Labelling, metric: str) -> Difference:
        """The interval of Lin Int is the mean of its two parts' intervals, which errs on the wide side."""
        intervals = [
            Entities().interval(self.gold.spans(part), row.spans(part), baseline.spans(part)) for part in _parts(metric)
        ]
        low, high = map(fmean, zip(*intervals, strict=True))
        return Difference(self.score(row, metric) - self.score(baseline, metric), low, high)

    def to_markdown(self) -> str:
        def cell(row: Labelling, metric: str) -> str:
            return points(self.score(row, metric)) if row.layers.keys() >= set(METRICS[metric]) else ""

        rows = ([ROWS[name], *(cell(row, metric) for metric in METRICS)] for name, row in self.rows.items())
        return markdown_table(["Set-up", *METRICS], rows)


def _parts(metric: str) -> tuple[str, ...]:
    return ("POS Acc", "Chn F") if metric == "Lin Int" else (metric,)


def _typed_words(layers: Sequence[Document]) -> Document:
    """One sentence with each word typed by its tag in every layer. The corpus, and so the paper, tags in IOB2."""
    tags = ([tag[0].translate(_TO_IOB2) + tag[1:] for tag in to_tags(layer, layer.entities)] for layer in layers)
    sentence = layers[0]
    words = [Span(word.start, word.end, " ".join(label)) for word, *label in zip(sentence.words, *tags, strict=True)]
    return replace(sentence, entities=words)
