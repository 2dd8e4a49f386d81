"""Write a model, merged with its base model, as a self-contained repository."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..checkpoints.folders import new_folder
from ..formats import read_documents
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
        from ..checkpoints.export import export_compact, export_whole
        from ..checkpoints.loading import load
        from ..checkpoints.publishing import open_repository, upload
        from ..training.draft import fit_draft_head

        title = arguments.push or arguments.folder.resolve().name
        if arguments.compact:
            export_compact(arguments.model, folder, title, arguments.bits or 16)
        else:
            model, processor = load(arguments.model, device_map="auto" if texts else None)
            if texts is not None:
                fit_draft_head(model, processor, texts)
            export_whole(model, folder, title)
    if arguments.push:
        upload(arguments.folder, open_repository(arguments.push, arguments.private or None))
