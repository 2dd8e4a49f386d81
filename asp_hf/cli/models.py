"""List the bundled models."""

from argparse import ArgumentParser, Namespace

from ..checkpoints.catalogue import CATALOGUE

_NOTES = """
Download: the backbone, fetched on first use and shared by the models that have it.
F1: for entities / relations, or the CoNLL score of coreference. Speed: words a second on a CPU, relative to ner."""


def add_arguments(parser: ArgumentParser) -> None:
    """There are none."""


def run(arguments: Namespace) -> None:
    rows = [("Model", "Task", "Download", "Speed", "F1", "Test set")]
    rows += [(name, m.task, f"{m.download} MB", f"{m.speed:.2f}", m.f1, m.test_set) for name, m in CATALOGUE.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(_NOTES)
