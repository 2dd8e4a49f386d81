"""The arguments of the commands that run a model."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..processing.document import Document
from .coreference import add_alias_option, given_aliases
from .labels import as_mapping

MODEL_HELP = "a Hub id, a folder, or a bundled model such as open, ner, ere or coref; see `asp-hf models`"
OPTIONS = ("batch_size", "num_beams", "decoding", "threshold", "verify", "separate_names")


def add_decoding_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("decoding").add_argument
    add("--given-spans", action="store_true", help="keep the file's entities or mentions, and predict the rest")
    add("--threshold", type=float, metavar="SCORE", help="the least score of an entity, a relation or a mention")
    add("--verify", action=BooleanOptionalAction, help="let a verifier decide each relation (default: on for open)")
    add("--scheme", help="the annotation scheme, for a model that knows several")
    add("--separate-names", action=BooleanOptionalAction, help="keep different names apart in coreference")
    add_alias_option(parser)
    add("--batch-size", type=int, default=16, metavar="WINDOWS")
    add("--num-beams", type=int, default=1, metavar="N")
    add("--decoding", choices=("drafted", "stepwise"), default="drafted")
    add("--window", type=int, metavar="PIECES", help="by default, the one that the model was trained with")
    add("--dtype", choices=("float32", "bfloat16", "float16"), help="by default, the one that the model was saved in")
    add_fast_option(parser)
    add("--device", help="such as cpu, cuda:1 or mps, or auto to spread the model; by default the best there is")


def add_fast_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fast",
        dest="precision",
        action="store_const",
        const="fast",
        help="multiply in bfloat16 or in 8 bits, whichever is faster on this device; a few results change",
    )


class Predictor:
    """A loaded model, with the options to run it."""

    def __init__(self, arguments: Namespace) -> None:
        import torch
        from accelerate import PartialState

        from ..checkpoints.loading import load

        if arguments.window is not None and arguments.window < 1:
            raise ValueError("--window must be positive")
        self.arguments = arguments
        self.ranks = PartialState(cpu=arguments.device == "cpu" or not torch.accelerator.is_available())
        device = arguments.device or self.ranks.device
        loading = {"dtype": arguments.dtype or "auto", "device_map": device, "precision": arguments.precision}
        self.model, self.processor = load(arguments.model, **loading)
        if arguments.scheme not in (None, *self.processor.schemes):
            raise ValueError(f"the model lacks the scheme {arguments.scheme!r}; it has {self.processor.schemes}")
        self.processor.window = arguments.window or self.processor.window
        if not self.processor.named_labels and (arguments.names or arguments.relations or arguments.ends):
            raise ValueError("this model has fixed labels; --names, --relations and --ends need one such as open")
        self.processor.names = {**(self.processor.names or {}), **as_mapping(arguments.names, "--names")}

    def __call__(self, documents: Iterable[Document], total: int | None = None, **named: Any) -> Iterator[Document]:
        """The predictions in order, on the first rank of a launch; the other ranks get none.

        Args:
            named: The `labels` and `relations` of `predict`.
        """
        from tqdm import tqdm

        from ..training.sharding import sharded

        quiet = None if self.ranks.is_main_process else True  # None shows the bar on a terminal only.
        predictions = sharded(partial(self.predict_here, **named), documents, self.ranks)
        return iter(tqdm(predictions, total=total, unit=" documents", delay=2, leave=False, disable=quiet))

    def predict_here(self, documents: Iterable[Document], **named: Any) -> Iterator[Document]:
        from ..processing.prediction import predict

        options = {name: getattr(self.arguments, name) for name in OPTIONS}
        options["aliases"] = given_aliases(self.arguments)
        return predict(self.model, self.processor, map(self._as_input, documents), **named, **options)

    def _as_input(self, document: Document) -> Any:
        document.scheme = self.arguments.scheme or document.scheme
        if not self.arguments.given_spans:
            return document
        spans = document.mentions if self.processor.task == "coref" else document.entities
        given = [{"start": start, "end": end} for start, end in dict.fromkeys((s.start, s.end) for s in spans)]
        return document.unlabelled().to_dict() | {"entities": given, "mentions": given}
