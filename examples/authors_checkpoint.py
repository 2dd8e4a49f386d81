"""Convert a checkpoint of the paper's authors, then use it like any other model.

python examples/authors_checkpoint.py tliu/asp-coref-t0-3b asp-t0-3b-coref "The mill shut. It reopened."

Further arguments go to `asp-hf import`, such as the `--entity-labels` that a model of entities needs.
"""

import json
import subprocess
import sys
from pathlib import Path

from transformers import pipeline

import asp_hf  # noqa: F401 (with it, the converted model needs no remote code)

checkpoint, folder, text, *options = sys.argv[1:]
if not Path(folder).exists():
    subprocess.run([sys.executable, "-m", "asp_hf", "import", checkpoint, folder, *options], check=True)

print(json.dumps(pipeline(model=folder)(text)))
