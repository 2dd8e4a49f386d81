"""Write the training, dev and test files of a corpus of events."""

import sys
from argparse import ArgumentParser
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from hub_cards.sources.command import Files, run
from hub_cards.sources.event_corpora import phee, propbank
from hub_cards.sources.repositories import Cache

CORPORA = {"phee": phee, "propbank": propbank}


def files(corpus: str, cache: Cache) -> Files:
    return ((f"{corpus}-{split}", CORPORA[corpus](cache, split)) for split in ("train", "dev", "test"))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("output", type=Path, metavar="OUTPUT", help="the folder to write to")
    parser.add_argument("--cache", type=Cache, default="runs/repositories", metavar="DIR", help="for git repositories")
    run(parser, files)
