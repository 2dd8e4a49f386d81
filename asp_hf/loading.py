"""Register with transformers, and load MODEL as the commands take it: a Hub id, a folder, or a bundled model's name."""

from os import PathLike
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .modeling.configuration_asp import TASKS, ASPConfig
from .modeling.modeling_asp import ASPForStructuredPrediction
from .processing.pipeline_asp import ASPPipeline
from .processing.processing_asp import ASPProcessor

Name = str | PathLike[str]
BUNDLED = Path(__file__).with_name("pretrained")


def locate(name: Name) -> str:
    """The names `ner`, `ere` and `coref` always mean the bundled models; write `./ner` for a folder."""
    return str(BUNDLED / name) if isinstance(name, str) and name in TASKS else str(name)


def is_asp_model(location: str) -> bool:
    return ASPConfig.get_config_dict(location)[0].get("model_type") == ASPConfig.model_type


def load(name: Name, **options: Any) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model and its processor. The options, such as `dtype` and `device_map`, are those of `from_pretrained`."""
    if not is_asp_model(locate(name)):
        raise ValueError(f"{name} is not an ASP model; train one from it, or convert it with `asp-hf import`.")
    model = ASPForStructuredPrediction.from_pretrained(locate(name), **options)
    if model.processor is None:
        raise ValueError(f"{name} was saved without a processor.")
    return model, model.processor


AutoConfig.register(ASPConfig.model_type, ASPConfig)
AutoModel.register(ASPConfig, ASPForStructuredPrediction)
AutoProcessor.register(ASPConfig, ASPProcessor)
for task in TASKS:
    default = {"model": (locate(task), "main")}
    PIPELINE_REGISTRY.register_pipeline(f"asp-{task}", ASPPipeline, ASPForStructuredPrediction, default, "text")
