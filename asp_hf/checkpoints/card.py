"""The model card that is saved with a model."""

import re

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from ..modeling.configuration_asp import LEAST_TRANSFORMERS, ASPConfig

_PURPOSES = {"ner": "named entities", "ere": "entities and their relations", "coref": "mentions that corefer"}
_TEXT = """---
{metadata}
---

# {name}

Finds {purpose} by Autoregressive Structured Prediction ([Liu et al. 2022](https://arxiv.org/abs/2210.14698)).

```python
from transformers import pipeline
{imports}
find = pipeline("{task}", model="{name}"{trust})
find("Your text."{labels})
```

This needs {needs}.
"""
_WITH_CODE = {
    "imports": "",
    "trust": ", trust_remote_code=True",
    "needs": f"`transformers>={LEAST_TRANSFORMERS}`. With the package `asp_hf` imported, it runs no remote code",
}
_WITHOUT_CODE = {"imports": "\nimport asp_hf\n", "trust": "", "needs": "the package `asp-hf`"}
_NAME = re.compile(r'pipeline\("asp-\w+", model="(.*?)"[,)]')
_METADATA = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def model_card(config: ASPConfig, name: str, with_code: bool = True) -> ModelCard:
    scores = dict(sorted(config.provenance.get("scores", {}).items()))  # As they are once stored.
    results = [EvalResult("token-classification", "custom", "dev data", key, value) for key, value in scores.items()]
    metadata = ModelCardData(
        model_name=name,
        library_name="transformers",
        pipeline_tag="other",  # No pipeline of the library can run the model.
        tags=["asp", config.pipeline_task],
        base_model=config.provenance.get("backbone"),
        eval_results=results or None,
    )
    if config.base_model and metadata.base_model:
        metadata["base_model_relation"] = "adapter"
    purpose = _PURPOSES[config.task] + ", of types that are named at call time," * config.named_labels
    call = {"task": config.pipeline_task, "labels": ', labels=["person", "city"]' * config.named_labels}
    call |= _WITH_CODE if with_code else _WITHOUT_CODE
    parts = [_TEXT.format(metadata=metadata.to_yaml(), name=name, purpose=purpose, **call)]
    for title, labels in (("Entity labels", config.entity_labels), ("Relation labels", config.relation_labels)):
        if labels:  # An indented block shows any label as text.
            parts.append(f"## {title}\n\n    {' '.join(', '.join(labels).split())}\n")
    if scores:
        rows = "".join(f"| `{key}` | {value:.4f} |\n" for key, value in scores.items())
        parts.append(f"## Scores on the dev data\n\n| Metric | Value |\n|---|---|\n{rows}")
    if terms := config.provenance.get("terms"):
        parts.append(f"## Terms of the training data\n\n{terms}\n")
    return ModelCard("\n".join(parts))


def is_generated(card: str, config: ASPConfig) -> bool:
    """Whether `model_card` wrote all of this text, for any name."""
    name = _NAME.search(card)
    return name is not None and any(_body(card) == _body(str(model_card(config, name[1], c))) for c in (True, False))


def with_source_card(card: ModelCard, source: str) -> ModelCard:
    """What a user wrote about a model, such as the terms of its data, still holds for an export of it."""
    return ModelCard(f"{card}\n## From the card of the model that this was exported from\n\n{_body(source)}\n")


def _body(card: str) -> str:
    return _METADATA.sub("", card).strip()
