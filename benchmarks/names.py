"""How often coreference puts a name in someone else's cluster: python benchmarks/names.py GOLD PREDICTED

A name here is a mention of one to four capitalised words that is no pronoun. It is misplaced if most names in its
predicted cluster belong to another gold cluster. This deliberately shares no rule with the linker.
"""

import sys
from collections import Counter
from collections.abc import Iterable

import regex

from asp_hf import Document
from asp_hf.formats import read_documents

NAME = regex.compile(r"(\p{Lu}[\w.'’-]*( |$)){1,4}")
PRONOUN = regex.compile(
    r"(?i)i|me|my|we|us|our|you|your|he|him|his|she|her|it|its|they|them|their|thou|thy|thee|this|that|\w+sel(f|ves)"
)


def misplaced(gold: Iterable[Document], predicted: Iterable[Document]) -> tuple[int, int]:
    """How many names are misplaced, and how many were found."""
    wrong = total = 0
    for truth, guess in zip(gold, predicted, strict=True):
        owners = {
            (span.start, span.end): number
            for number, cluster in enumerate(truth.clusters)
            for span in cluster
            if NAME.fullmatch(truth.text_of(span)) and not PRONOUN.fullmatch(truth.text_of(span))
        }
        for cluster in guess.clusters:
            named = Counter(owners[span.start, span.end] for span in cluster if (span.start, span.end) in owners)
            wrong += named.total() - max(named.values(), default=0)
            total += named.total()
    return wrong, total


if __name__ == "__main__":
    wrong, total = misplaced(*map(read_documents, sys.argv[1:3]))
    print(f"{wrong} of {total} names are misplaced: {wrong / total:.1%}")
