"""The pipelines `asp-extract`, `asp-ner`, `asp-ere` and `asp-coref`."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from transformers import Pipeline, PreTrainedModel

from .document import Document, Span
from .english_linking import cluster_names
from .inputs import is_one_input
from .prediction import predict, question_for
from .templates import read_templates

if TYPE_CHECKING:
    from .processing_asp import ASPProcessor

_MODEL_TASKS = {"asp-extract": ("ner", "ere"), "asp-ner": ("ner", "ere"), "asp-ere": ("ere",), "asp-coref": ("coref",)}
_OPTIONS: tuple[str, ...] = ("labels", "relations", "events", "threshold", "verify", "aliases", "separate_names")
_OPTIONS += ("decoding", "num_beams", "precision")


class ASPPipeline(Pipeline):
    """Finds entities, relations, events or clusters in a text, or in each of a list, a dataset or a generator.

    An input is a string, `{"words": [...]}`, or `{"text": ..., "entities": [...]}` (`"mentions"` for coreference) to
    fix the spans. The options are those of `predict`, and may be given when the pipeline is made or called.
    """

    _pipeline_calls_generate = False
    _load_tokenizer = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    _load_processor = False  # The model brings its own.
    processor: "ASPProcessor"

    def __init__(
        self, model: PreTrainedModel, task: str = "", processor: "ASPProcessor | None" = None, **kwargs: Any
    ) -> None:
        found = getattr(model.config, "task", model.config.model_type)
        task = task or getattr(model.config, "pipeline_task", found)
        if found not in _MODEL_TASKS.get(task, ()):
            raise ValueError(f"The pipeline {task} cannot use this model, which is a {found} model.")
        if task == "asp-extract" and not model.config.named_labels:
            raise ValueError(f"This model has fixed labels; use the pipeline asp-{found}, or a model such as `open`.")
        processor = processor or model.processor
        if processor is None:
            raise ValueError("This model was saved without a processor; pass one as `processor`.")
        processor.check_fits(model.config)
        super().__init__(model, task=task, processor=processor, **kwargs)
        self.options = {name: kwargs[name] for name in (*_OPTIONS, "batch_size") if kwargs.get(name) is not None}
        templates = read_templates(self.options.get("events"))
        if "labels" in self.options or templates:  # Bad labels are refused at once.
            question_for(processor, "", self.options.get("labels"), self.options.get("relations"), templates)

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **kwargs: Any) -> Any:
        """One result for one input, an iterator for an iterator, and otherwise a list."""
        options: dict[str, Any] = self.options | self._sanitize_parameters(**kwargs)[1]
        if options.get("events") and not self.finds_events(options):
            raise ValueError(f"The pipeline {self.task} gives no events; use asp-extract.")
        if batch_size:
            options["batch_size"] = batch_size
        # The library's loop would batch inputs as they come; `predict` batches their windows by length.
        documents = predict(self.model, self.processor, [inputs] if is_one_input(inputs) else inputs, **options)
        results = (self.postprocess(document, **options) for document in documents)
        if is_one_input(inputs):
            return next(results)
        return results if isinstance(inputs, Iterator) else list(results)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options: dict[str, Any] = {name: kwargs.pop(name) for name in _OPTIONS if name in kwargs}
        if unknown := kwargs.keys() - {"local_files_only", "num_workers"}:
            raise TypeError(f"The pipeline has no option {', '.join(sorted(unknown))}.")
        return {}, options, options

    def preprocess(self, input_: Any, **kwargs: Any) -> Any:
        return [input_]

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return next(predict(self.model, self.processor, input_tensors, **options))

    def postprocess(self, model_outputs: Any, **kwargs: Any) -> Any:
        document: Document = model_outputs
        if self.task == "asp-coref":
            clusters = [[_mention(document, span) for span in cluster] for cluster in document.clusters]
            return {"clusters": clusters, "names": cluster_names(document, kwargs.get("aliases"))}
        entities = [{"entity_group": span.type} | _mention(document, span) for span in document.entities]
        if self.task == "asp-ner":
            return entities
        relations = [{"type": r.type, "head": r.head, "tail": r.tail, "score": r.score} for r in document.relations]
        events = {"events": [event.to_dict() for event in document.events]} if self.finds_events(kwargs) else {}
        return {"entities": entities, "relations": relations} | events

    def finds_events(self, options: Mapping[str, Any]) -> bool:
        """Whether results have the key `events` under these options."""
        has_links = self.task in ("asp-extract", "asp-ere")
        return has_links and (options.get("events") is not None or bool(self.model.config.event_labels))

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: Any) -> None:
        self.model.processor = self.processor
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        self.model.processor = self.processor
        return self.model.push_to_hub(repo_id, **kwargs)


def _mention(document: Document, span: Span) -> dict[str, Any]:
    place = {"start": span.start, "end": span.end}
    return {"word": document.text_of(span), **place, "score": span.score, **document.page_of(span.start)}
