"""Ask more labels than a model reads at once: in heats, and then in a final.

Scores from different prompts do not compare, since a model that lacks the right label is sure of the nearest one.
So the heats only nominate labels, and each window is read again with those that were nominated in it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from .document import Document
from .questions import Question

Request = tuple[Any, Question]  # An input, and what is asked of it.
Run = Callable[[Sequence[Request]], list[Document]]


def answer_in_rounds(run: Run, requests: Sequence[Request], size: int) -> list[Document]:
    """What `run` finds, when it is never asked more than `size` labels and `size` relations at once."""
    heats = _run_each(run, [list(_heats(*request, size)) for request in requests])
    finals = [_final(question, found, size) for (_, question), found in zip(requests, heats, strict=True)]
    documents = run([(value, rounds[0]) for (value, _), rounds in zip(requests, finals, strict=True)])
    # The other relations are sought among the entities that the final found.
    further = [[(with_spans(d), part) for part in rounds[1:]] for d, rounds in zip(documents, finals, strict=True)]
    for document, others in zip(documents, _run_each(run, further), strict=True):
        links = [link for found in (document, *others) for link in found.relations]
        document.relations = sorted(links, key=lambda link: (link.head, link.tail, link.type))
    return [question.admit(document) for (_, question), document in zip(requests, documents, strict=True)]


def _heats(value: Any, question: Question, size: int) -> Iterator[Request]:
    if len(question.entities) > size:
        yield from ((value, Question(labels)) for labels in _split(question.entities, size))


def _final(question: Question, heats: Sequence[Document], size: int) -> list[Question]:
    """One question for each part of the relations. Their ends are checked later, against the first one's types."""
    nominees = sorted((span for heat in heats for span in heat.entities), key=lambda span: span.start)
    final = Question(question.entities, nominees=nominees, size=size) if heats else Question(question.entities)
    return [replace(final, relations=part) for part in _split(question.relations, size)]


def _split(names: Mapping[str, str], size: int) -> list[dict[str, str]]:
    """As few parts as can be, of like size."""
    count = max(1, -(-len(names) // size))
    return [dict(islice(names.items(), first, None, count)) for first in range(count)]


def with_spans(document: Document) -> dict[str, Any]:
    return {"entities": []} | document.to_dict()


def _run_each(run: Run, groups: Sequence[Sequence[Request]]) -> list[list[Document]]:
    """Run the groups as one, so that they share batches."""
    requests = [request for group in groups for request in group]
    found = iter(run(requests) if requests else ())
    return [list(islice(found, len(group))) for group in groups]
