"""Time the default graph of some texts under another checkout, and under this one with and without the verifier.

    git worktree add ../earlier COMMIT
    python benchmarks/graph_time.py ../earlier articles/

Each checkout uses its own bundled models, in a process of its own. They take turns, and loading is not timed.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

_build: Any = None


def start(checkout: Path) -> None:
    global _build
    sys.path.insert(0, str(checkout.resolve()))
    import asp_hf

    _build = partial(asp_hf.build_graph, model=asp_hf.load("open")[0], coref=asp_hf.load("coref")[0], progress=False)
    _build("Marta Olsen was born in Oslo. She founded Halden Robotics.")  # This loads the verifier.


def timed(texts: Path, **options: Any) -> tuple[float, int]:
    """The seconds, and the number of edges."""
    begun = time.perf_counter()
    edges = _build(texts, **options).number_of_edges()
    return time.perf_counter() - begun, edges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("texts", type=Path)
    arguments = parser.parse_args()
    checkouts = arguments.checkout, Path(__file__).parents[1]
    earlier, now = (ProcessPoolExecutor(1, get_context("spawn"), start, (path,)) for path in checkouts)
    turns = {"Earlier": (earlier, {}), "Now": (now, {}), "Now, without the verifier": (now, {"verify": False})}
    results = {name: side.submit(timed, arguments.texts, **options).result() for name, (side, options) in turns.items()}
    for name, (seconds, edges) in results.items():
        print(f"{name}: {edges} edges in {seconds:.1f} s, {seconds / results['Earlier'][0]:.2f} of the earlier time")


if __name__ == "__main__":
    main()
