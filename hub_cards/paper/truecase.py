"""Restore the capitals of ACE-05's lower-cased sentences: python truecase.py OUTPUT_DIR TRAIN DEV TEST

Each word takes the spelling that it most often has inside a cased sentence of the training file. Offsets do not change.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from asp_hf import Document
from asp_hf.formats import read_documents, write_documents


def usual_spellings(documents: Iterable[Document]) -> dict[str, str]:
    sentences = (document.text_of(sentence) for document in documents for sentence in document.sentences)
    counts = Counter(word for sentence in sentences if not sentence.islower() for word in sentence.split()[1:])
    return {word.lower(): word for word, _ in reversed(counts.most_common())}


def truecase(document: Document, spellings: Mapping[str, str]) -> Document:
    letters = list(document.text)
    for sentence in document.sentences:
        if (text := document.text_of(sentence)).islower():
            cased = " ".join(spellings.get(word, word) for word in text.split(" "))
            cased = cased[0].upper() + cased[1:]
            letters[sentence.start : sentence.end] = cased if len(cased) == len(text) else text
    return replace(document, text="".join(letters))


if __name__ == "__main__":
    output, *files = map(Path, sys.argv[1:])
    spellings = usual_spellings(read_documents(files[0]))
    for file in files:
        write_documents((truecase(d, spellings) for d in read_documents(file)), output / f"{file.stem}.jsonl")
