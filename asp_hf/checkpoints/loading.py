"""Load MODEL as the commands take it: a Hub id, a folder, or a bundled model's name."""

from pathlib import Path
from typing import Any

import transformers
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from ..modeling.adapters import hub_options
from ..modeling.configuration_asp import ASPConfig
from ..processing.pipeline_asp import ASPPipeline
from ..processing.processing_asp import ASPProcessor
from .catalogue import Name, locate
from .model import ASPForStructuredPrediction


def is_asp_model(location: str, **options: Any) -> bool:
    if (folder := Path(location, options.get("subfolder") or "")).is_dir() and not (folder / CONFIG_NAME).is_file():
        raise ValueError(f"{folder} is not an ASP model, or is damaged: it lacks {CONFIG_NAME}.")
    return ASPConfig.get_config_dict(location, **hub_options(options))[0].get("model_type") == ASPConfig.model_type


def load(name: Name, **options: Any) -> tuple[ASPForStructuredPrediction, ASPProcessor]:
    """A model and its processor.

    Args:
        name: A bundled model's name, a folder or a Hub id.
        options: Those of `from_pretrained`, such as `dtype` and `device_map`; `precision`; or any setting.
    """
    if not is_asp_model(locate(name), **options):
        raise ValueError(
            f"{name} is not an ASP model; train one from it, convert it with `asp-hf import`, or see `asp-hf models`."
        )
    model = ASPForStructuredPrediction.from_pretrained(locate(name), **options)
    if model.processor is None:
        raise ValueError(f"{name} was saved without a processor, or is damaged: it lacks {PROCESSOR_NAME}.")
    return model, model.processor


def pipeline(name: Name, **options: Any) -> ASPPipeline:
    """The pipeline of a model's own task. The options, such as `labels` and `device`, are `transformers.pipeline`'s."""
    # The library would load the model too, but buries the reason for a failure among tracebacks.
    loading = {key: options.pop(key) for key in (*hub_options(options), "dtype", "device_map") if key in options}
    model, _ = load(name, **loading, **(options.pop("model_kwargs", None) or {}))
    if loading.get("device_map") is not None and not hasattr(model, "hf_device_map"):
        options.setdefault("device", model.device)
    return transformers.pipeline(options.pop("task", model.config.pipeline_task), model=model, **options)
