"""Say where each corpus comes from, and whether a folder holds the very files that the project's figures rest on.

    python hub_cards/check_data.py data                 every corpus
    python hub_cards/check_data.py data conll04 uner    some of them

It fetches nothing: several of the corpora have terms that you must accept yourself.
"""

import argparse
import hashlib
import sys
from pathlib import Path

import yaml


def digest(path: Path) -> str:
    """Of a file, or of the files below a folder in the order of their names."""
    summed = hashlib.sha256()
    for file in sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]:
        summed.update(file.read_bytes())
    return summed.hexdigest()[:16]


def faults(folder: Path, digests: dict[str, str]) -> list[str]:
    wrong = [name for name, known in digests.items() if not (folder / name).exists() or digest(folder / name) != known]
    return [f"{name} {'differs' if (folder / name).exists() else 'is missing'}" for name in wrong]


def main() -> None:
    corpora = yaml.safe_load(Path(__file__).with_name("corpora.yaml").read_bytes())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="CORPUS", help=", ".join(corpora))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - corpora.keys():
        parser.error(f"there is no corpus named {min(unknown)}")
    found = {name: faults(arguments.data / name, corpora[name]["files"]) for name in arguments.names or corpora}
    for name, wrong in found.items():
        print(f"{name}: {'; '.join(wrong) or 'as expected'}")
        for key in ("source", "credit", "terms"):
            print(f"    {key}: {corpora[name][key]}")
    if any(found.values()):
        sys.exit(1)


if __name__ == "__main__":
    main()
