"""The entry point for pages."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from html import escape

from ..metrics import score
from ..processing.document import DataError
from .comparison import compare
from .inputs import Showable, as_documents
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
    documents: Showable | Iterable[Showable],
    gold: Showable | Iterable[Showable] | None = None,
    symmetric: Collection[str] = (),
) -> View:
    """Show documents with their entities, relations, events and clusters.

    Args:
        documents: One document or several. A pipeline's result needs its text, as in `{"text": text, **ere(text)}`.
        gold: The right answers, for the same texts in the same order. The page then shows the scores and errors.
        symmetric: Relation types whose direction does not count when they are set against gold.
    """
    predicted = list(as_documents(documents))
    if gold is None:
        return View(page([Scene.of(document) for document in predicted]))
    answers = list(as_documents(gold))
    if len(predicted) != len(answers):
        raise DataError(f"the numbers of documents differ: {len(answers)} gold, {len(predicted)} predicted")
    scenes = [compare(document, answer, symmetric) for document, answer in zip(predicted, answers, strict=True)]
    has_labels = any(answer.entities or answer.clusters for answer in answers)
    return View(page(scenes, score(answers, predicted, symmetric=symmetric) if has_labels else {}))
