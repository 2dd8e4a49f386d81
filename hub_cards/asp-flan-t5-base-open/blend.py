"""Mix the adapters of the two stages into the one that ships.

The second stage learns relations and forgets a little of the entities. Most of its step has the gain and no loss.
"""

import argparse
import shutil
from pathlib import Path

from safetensors.torch import save_file

from asp_hf import ASPConfig
from asp_hf.modeling.adapters import read_adapter

SHARE = 0.85  # Of the second stage.
LIFT = 1.0  # In log-odds. Training asks for so many absent relations that the head is too slow to say yes.


def blend(first: Path, second: Path, output: Path, share: float = SHARE, lift: float = LIFT) -> None:
    earlier, later = read_adapter(str(first)), read_adapter(str(second))
    weights = {key: tensor.float().lerp(later[key].float(), share) for key, tensor in earlier.items()}
    size = ASPConfig.from_pretrained(first).head_size
    weights["heads.relation_names.output.bias"][size :: size + 1] += lift
    shutil.copytree(first, output, ignore=shutil.ignore_patterns("model.safetensors", "checkpoint-*", "adapter_*"))
    save_file(weights, output / "model.safetensors")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("first", "second", "output"):
        parser.add_argument(name, type=Path)
    blend(**vars(parser.parse_args()))
