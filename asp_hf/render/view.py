"""The entry point for pages."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from html import escape

from ..processing.document import DataError, Document
from .comparison import compare
from .page import page
from .scene import Scene


@dataclass(frozen=True)
class View:
    """One self-contained page. Write `html` to a file as UTF-8, or leave the view as a notebook cell's result."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # A frame keeps our styles and script from the notebook, and the notebook's maths typesetter from the text.
        style = "width: 100%; height: 24rem; border: 0"
        return f'<iframe title="Annotated text" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def render(
    documents: Document | Iterable[Document],
    gold: Document | Iterable[Document] | None = None,
    symmetric: Collection[str] = (),
) -> View:
    """Show documents with their entities, relations and clusters.

    Args:
        documents: One document or several.
        gold: The right answers, for the same texts in the same order. The page then marks and filters the errors.
        symmetric: Relation types whose direction does not count when they are set against gold.
    """
    predicted = _as_list(documents)
    if gold is None:
        return View(page([Scene.of(document) for document in predicted], compared=False))
    answers = _as_list(gold)
    if len(predicted) != len(answers):
        raise DataError(f"the numbers of documents differ: {len(answers)} gold, {len(predicted)} predicted")
    scenes = [compare(document, answer, symmetric) for document, answer in zip(predicted, answers, strict=True)]
    return View(page(scenes, compared=True))


def _as_list(documents: Document | Iterable[Document]) -> list[Document]:
    return [documents] if isinstance(documents, Document) else list(documents)
