"""Where the public corpora are. They are not part of the project, so tests that need them skip without them."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("ASP_HF_DATA", ROOT.parent / "shared" / "data"))


def corpus(name):
    path = DATA / name
    if not path.exists():
        pytest.skip(f"{name} is not in {DATA}; set ASP_HF_DATA to the folder of corpora")
    return path
