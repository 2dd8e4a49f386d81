"""The cells of formats that have one word a line."""

import re
from collections import Counter

_UNWRITABLE = re.compile("[ \t\r\n\0\ud800-\udfff]|^-(?=DOCSTART-)")


def split_cells(line: str) -> list[str]:
    """Tabs separate cells where there are any, so that a word may hold a space or be empty."""
    line = line.rstrip(" \t\r\n")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return re.split(" +", line.lstrip(" "))


def as_cell(value: str, lost: Counter[str]) -> str:
    """The value with `_` for each character that would break its row."""
    cell = _UNWRITABLE.sub("_", value)
    lost["spaces inside words and names, which became _"] += cell != value
    return cell
