"""Convert a checkpoint of the paper's authors, or one trained with their code."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..checkpoints.folders import new_folder


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoint", metavar="CHECKPOINT", help="a Hub id such as tliu/asp-coref-t0-3b, a folder, or a .bin file")
    add("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add("--backbone", metavar="ID", help="the model that a .bin file was trained from, since it has no config")
    add("--entity-labels", nargs="+", metavar="LABEL", help="in the order of the training data's types file")
    add("--relation-labels", nargs="+", metavar="LABEL")
    add("--symmetric-relations", nargs="+", default=[], metavar="LABEL")
    add("--context", type=int, default=0, metavar="PIECES", help="for a model that read the neighbouring sentences")


def run(arguments: Namespace) -> None:
    with new_folder(arguments.folder) as folder:
        from ..checkpoints.importing import import_checkpoint

        names = ("backbone", "entity_labels", "relation_labels", "symmetric_relations", "context")
        options = {name: getattr(arguments, name) for name in names}
        import_checkpoint(arguments.checkpoint, folder, arguments.folder.resolve().name, **options)
