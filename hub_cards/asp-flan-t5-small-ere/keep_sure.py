"""Keep only the relations that the teacher is sure of: most plain sentences hold none, and it is apt to invent one."""

from argparse import ArgumentParser
from dataclasses import replace

from asp_hf import Document
from asp_hf.formats import read_documents, write_documents

LEAST_SCORE = 0.9


def keep_sure(document: Document) -> Document:
    sure = [link for link in document.relations if link.score is None or link.score >= LEAST_SCORE]
    return replace(document, relations=sure)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("predictions", metavar="PREDICTIONS", help="what asp-hf predict wrote")
    parser.add_argument("output", metavar="OUTPUT", help="the file to write")
    arguments = parser.parse_args()
    write_documents(map(keep_sure, read_documents(arguments.predictions)), arguments.output)
