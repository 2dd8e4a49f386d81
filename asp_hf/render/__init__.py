"""Views of documents and scores: one self-contained page for browsers and notebooks, and colour for terminals."""

from .terminal import print_documents, print_scores
from .view import View, render

__all__ = ["View", "print_documents", "print_scores", "render"]
