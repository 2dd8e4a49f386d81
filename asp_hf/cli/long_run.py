"""A command's model, run a chunk at a time under a journal, or as a pipeline."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..processing.document import Document
from .coreference import given_aliases
from .predictor import OPTIONS, Predictor

# These change no prediction, or are compared by what they lead to. Every other flag must be as it was.
_FREE_FLAGS = ("run", "model", "files", "text", "output", "html", "resume", "skip_bad")


@contextmanager
def predictions_of(
    predictor: Predictor, documents: Iterable[Document], total: int | None, digest: str | None, **named: Any
) -> Iterator[Iterator[Document]]:
    """The predictions in order, on the first rank of a launch. They are kept until the block has written them.

    Args:
        digest: A hash of the whole input, unless it is a pipe.
        named: The `labels` and `relations` of `predict`.
    """
    from accelerate.utils import broadcast_object_list
    from tqdm import tqdm

    from ..serving.journal import in_chunks, journal_for
    from ..training.sharding import sharded

    arguments, ranks = predictor.arguments, predictor.ranks
    chunks = in_chunks(documents, max(1, arguments.batch_size) * ranks.num_processes)
    work = partial(sharded, partial(predictor.predict_here, **named), ranks=ranks)
    output = Path(arguments.output or "")  # A device or a pipe, such as /dev/stdout, gets no journal.
    keeps = ranks.is_main_process and arguments.output and (output.is_file() or output.is_dir() or not output.exists())
    with journal_for(output, _settings(predictor, digest), arguments.resume) if keeps else nullcontext() as kept:
        (done,) = broadcast_object_list([kept.done if kept else 0])
        found = kept.predictions(chunks, work) if kept else chain.from_iterable(map(work, islice(chunks, done, None)))
        if not ranks.is_main_process:
            deque(found, maxlen=0)  # Do this rank's share of each chunk.
        quiet = None if ranks.is_main_process else True  # None shows the bar on a terminal only.
        yield iter(tqdm(found, total=total, unit=" documents", delay=2, leave=False, disable=quiet))


def as_pipeline(predictor: Predictor, **named: Any) -> Any:
    """The model's pipeline, with the options that the flags give."""
    from ..processing.pipeline_asp import ASPPipeline

    model, arguments = predictor.model, predictor.arguments
    options: dict[str, Any] = {name: getattr(arguments, name) for name in OPTIONS}
    options["aliases"] = given_aliases(arguments)
    placed = {} if hasattr(model, "hf_device_map") else {"device": model.device}
    return ASPPipeline(model, processor=predictor.processor, **options, **placed, **named)


def _settings(predictor: Predictor, digest: str | None) -> dict[str, Any]:
    """All that the predictions depend on, under the names that an error gives them."""
    flags = {name: value for name, value in vars(predictor.arguments).items() if name not in _FREE_FLAGS}
    return {
        "the input": digest,
        "the model": _model_digest(predictor),
        "the number of processes": predictor.ranks.num_processes,
        **{"--fast" if name == "precision" else f"--{name.replace('_', '-')}": value for name, value in flags.items()},
    }


def _model_digest(predictor: Predictor) -> str:
    """The heads stand for the weights: they are small, and all training changes them."""
    model = predictor.model
    digest = hashlib.sha256((model.config.to_json_string() + predictor.processor.to_json_string()).encode())
    for weight in model.heads.parameters():
        if not weight.is_meta:  # One that is offloaded to disk.
            digest.update(weight.detach().float().cpu().numpy().tobytes())
    return digest.hexdigest()
