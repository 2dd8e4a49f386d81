"""Write a model, merged with its base model, as a self-contained repository."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..formats import read_documents
from ..hub.folders import new_folder
from .options import add_format_options, check_outputs, reading_options
from .predictor import MODEL_HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument("--push", metavar="REPO", help="also upload the folder to this repository on the Hub")
    parser.add_argument("--private", action="store_true", help="create that repository as a private one")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--fit-draft", metavar="FILE", help="fit a draft head on the model's predictions for this text")
    kinds.add_argument(
        "--compact", action="store_true", help="write an adapter unmerged, in half precision, without code"
    )
    parser.add_argument("--bits", type=int, choices=(8, 16), help="of each weight, with --compact (default: 16)")
    add_format_options(parser)


def run(arguments: Namespace) -> None:
    if arguments.bits and not arguments.compact:
        raise ValueError("--bits is for --compact")
    check_outputs({"DIR": str(arguments.folder)}, [arguments.fit_draft], folders=True)
    texts = list(read_documents(arguments.fit_draft, **reading_options(arguments))) if arguments.fit_draft else None
    with new_folder(arguments.folder) as folder:
        from ..hub.export import export_compact, export_whole, push

        if arguments.compact:
            export_compact(arguments.model, folder, arguments.bits or 16)
        else:
            export_whole(arguments.model, folder, arguments.push or arguments.folder.resolve().name, texts)
    if arguments.push:
        push(arguments.folder, arguments.push, arguments.private)
