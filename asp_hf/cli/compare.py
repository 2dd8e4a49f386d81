"""Find out whether an output is best learnt jointly, alone or in a pipeline."""

import json
import logging
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from ..processing.document import DataError
from .options import reading_options
from .train import add_training_options, read_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_training_options(parser)
    add = parser.add_argument_group("the study").add_argument
    add("--target", help="the output that is wanted: relations, entities, or a layer named in --columns")
    add("--folds", type=int, metavar="N", help="for the pipeline trained on predicted labels (default: 3)")
    add(
        "--lambdas",
        type=float,
        nargs="+",
        metavar="SHARE",
        help="of the target in the interpolated loss (default: 0.75)",
    )
    add("--test", metavar="FILE", help="where the set-ups are scored; by default on --dev, which flatters them all")


def run(arguments: Namespace) -> None:
    settings = read_settings(arguments, required=("train", "dev", "output", "target"))
    if "loss_weights" in settings:
        raise DataError("the study sets the loss weights itself; use --lambdas")
    from ..study import Report, Splits, Study
    from ..study.report import check_can_plot

    check_can_plot()  # Before hours of training.
    from ..study.asp_learner import ASPLearner
    from ..training.data import as_documents, infer_task

    logging.basicConfig(format="%(message)s")
    logging.getLogger("asp_hf.study").setLevel(logging.INFO)
    reading = {name: settings.pop(name, None) for name in reading_options(arguments)}
    settings.setdefault("test", settings["dev"])
    splits = Splits(*(as_documents(settings.pop(name), **reading) for name in Splits._fields))
    settings.setdefault("task", infer_task(splits.train))
    folder = Path(settings.pop("output"))
    options = {name: settings.pop(name) for name in ("target", "folds", "lambdas") if name in settings}
    symmetric = settings.get("symmetric_relations", ())
    study = Study(ASPLearner(settings), splits, folder=folder, symmetric=symmetric, **options)
    with redirect_stdout(sys.stderr):
        report = Report.of(study, study.run())
    report.save(folder)
    print(report.to_markdown(), file=sys.stderr)
    print(json.dumps(report.to_dict()))
