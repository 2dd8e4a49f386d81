"""Reproduce Tables 1 to 3 of "Joint Inference is not Always Optimal" and test the claims drawn from them."""

import argparse
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asp_hf.formats import read_documents
from asp_hf.processing.document import DataError
from asp_hf.study import Report, Splits, Study

from .claims import judge_claims
from .features import build_gazetteers
from .learner import LinearLearner
from .tables import Table

TRAIN_SENTENCES, DEV_SENTENCES = 4000, 500
TITLES = {1: "the correct implementation", 2: "badly windowed", 3: "badly featured"}


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    splits = read_splits(arguments.conll2000, arguments.full)
    correct = LinearLearner(build_gazetteers(read_documents(arguments.gazetteers)))
    learners = {1: correct, 2: replace(correct, window=2), 3: replace(correct, no_gazetteers_for="pos")}
    tables = {}
    for number in arguments.tables:
        folder = arguments.output / f"table-{number}"
        study = Study(learners[number], splits, target="chunk", folder=folder, folds=arguments.folds, lambdas=[0.5])
        setups = study.run()
        Report.of(study, setups).save(folder)
        tables[number] = Table(splits.test, setups)
        print(f"## Table {number}: {TITLES[number]}\n\n{tables[number].to_markdown()}", flush=True)
    print(f"## Claims\n\n{judge_claims(tables)}", end="")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m examples.joint_inference", description=__doc__)
    parser.add_argument("conll2000", type=Path, help="the folder with CoNLL-2000's train.txt and test.txt")
    parser.add_argument("gazetteers", type=Path, help="CoNLL-03's training file, whose names make the gazetteers")
    parser.add_argument("--output", type=Path, required=True, help="where runs are kept; the same command resumes")
    parser.add_argument("--tables", type=int, nargs="+", choices=TITLES, default=list(TITLES), help="default: all")
    parser.add_argument("--folds", type=int, default=20, help="for the noisy POS tags (default: %(default)s)")
    parser.add_argument("--full", action="store_true", help="section 4.4: train on 90%% of train.txt, the rest is dev")
    return parser.parse_args(argv)


def read_splits(folder: Path, full: bool) -> Splits:
    train, test = (list(read_documents(folder / name, columns="word,pos,chunk")) for name in ("train.txt", "test.txt"))
    cut, end = (len(train) * 9 // 10, len(train)) if full else (TRAIN_SENTENCES, TRAIN_SENTENCES + DEV_SENTENCES)
    return Splits(train[:cut], train[cut:end], test)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("asp_hf.study").setLevel(logging.INFO)
    try:
        main()
    except (DataError, OSError) as error:
        sys.exit(f"error: {error}")
