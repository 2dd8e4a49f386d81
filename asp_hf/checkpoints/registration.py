"""Importing this tells transformers' Auto classes and `pipeline` of ASP."""

from logging import LogRecord

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.utils.logging import get_logger

from ..modeling.configuration_asp import ASPConfig
from ..processing.pipeline_asp import ASPPipeline
from ..processing.processing_asp import ASPProcessor
from .catalogue import DEFAULTS, FOLDER
from .model import ASPForStructuredPrediction


def _is_news(record: LogRecord) -> bool:
    """The library warns that a default model may change on the Hub. Ours change only with this package."""
    return f"No model was supplied, defaulted to {FOLDER}" not in record.getMessage()


AutoConfig.register(ASPConfig.model_type, ASPConfig, exist_ok=True)
AutoModel.register(ASPConfig, ASPForStructuredPrediction, exist_ok=True)
AutoProcessor.register(ASPConfig, ASPProcessor, exist_ok=True)
for task, name in DEFAULTS.items():
    default = {"model": (str(FOLDER / name), "main")}
    PIPELINE_REGISTRY.register_pipeline(task, ASPPipeline, ASPForStructuredPrediction, default, "text")
get_logger("transformers.pipelines").addFilter(_is_news)
