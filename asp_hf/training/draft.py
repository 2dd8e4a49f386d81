"""Fit a draft head afterwards, on a model's own predictions."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..checkpoints.model import ASPForStructuredPrediction
from ..modeling.brackets import DraftHead
from ..modeling.drafting import decode_drafted
from ..modeling.history import History
from ..modeling.source import Source
from ..processing.inputs import Input
from ..processing.processing_asp import ASPProcessor

_UPDATES = 1000


def fit_draft_head(
    model: ASPForStructuredPrediction, processor: ASPProcessor, texts: Iterable[Input], *, batch_size: int = 8
) -> None:
    """Give the model a new draft head, which makes it decode faster and changes none of its results.

    The texts need no labels. The encoder's states for all of them stay in memory; some thousand sentences are enough.
    """
    batches = list(_own_predictions(model.eval(), processor, texts, batch_size))
    if not batches:
        raise ValueError("There is no text to fit a draft head on.")
    head = DraftHead(model.config).to(batches[0][0].pointers.device)
    # Without the heads' layer norm, the encoder's states have a scale of their own.
    optimizer = torch.optim.AdamW(head.parameters(), lr=1e-3 / batches[0][0].pointers.std().item())
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, _UPDATES)
    for index in torch.randint(len(batches), (_UPDATES,), generator=torch.Generator().manual_seed(0)).tolist():
        source, targets = batches[index]
        cross_entropy(head(source).flatten(0, 1), targets.flatten()).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.heads.draft, model.config.draft_head = head.eval(), True


@torch.no_grad()
def _own_predictions(
    model: ASPForStructuredPrediction, processor: ASPProcessor, texts: Iterable[Input], batch_size: int
) -> Iterator[tuple[Source, Tensor]]:
    inputs = processor(texts)
    for rows in inputs["attention_mask"].sum(1).argsort().split(batch_size) if len(inputs["gaps"]) else ():
        source = model.encode_rows(inputs, rows)
        trace, _ = decode_drafted(model, source)
        yield source, DraftHead.targets(source, History(trace.actions, source))
