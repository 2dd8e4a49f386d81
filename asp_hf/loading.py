"""Register with transformers, and load MODEL as the commands take it: a Hub id, a folder, or a bundled model's name."""

from typing import Any

import transformers
from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .checkpoints.catalogue import DEFAULTS, FOLDER, Name, locate
from .modeling.adapters import hub_options
from .modeling.configuration_asp import ASPConfig
from .modeling.modeling_asp import ASPForStructuredPrediction
from .processing.pipeline_asp import ASPPipeline
from .processing.processing_asp import ASPProcessor


def is_asp_model(location: str, **options: Any) -> bool:
    return ASPConfig.get_config_dict(location, **hub_options(options))[0].get("model_type") == ASPConfig.model_type


def load(name: Name, **options: Any) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model and its processor. The options, such as `dtype` and `device_map`, are those of `from_pretrained`."""
    if not is_asp_model(locate(name), **options):
        raise ValueError(f"{name} is not an ASP model; train one from it, or convert it with `asp-hf import`.")
    model = ASPForStructuredPrediction.from_pretrained(locate(name), **options)
    if model.processor is None:
        raise ValueError(f"{name} was saved without a processor.")
    return model, model.processor


def pipeline(name: Name, **options: Any) -> ASPPipeline:
    """The pipeline of a model's own task. The options, such as `labels` and `device`, are `transformers.pipeline`'s."""
    location = locate(name)
    if not is_asp_model(location, **options):
        raise ValueError(f"{name} is not an ASP model; `asp-hf models` lists those that are bundled.")
    task = ASPConfig.from_pretrained(location, **hub_options(options)).pipeline_task
    return transformers.pipeline(options.pop("task", task), model=location, **options)


AutoConfig.register(ASPConfig.model_type, ASPConfig)
AutoModel.register(ASPConfig, ASPForStructuredPrediction)
AutoProcessor.register(ASPConfig, ASPProcessor)
for task, name in DEFAULTS.items():
    default = {"model": (str(FOLDER / name), "main")}
    PIPELINE_REGISTRY.register_pipeline(task, ASPPipeline, ASPForStructuredPrediction, default, "text")
