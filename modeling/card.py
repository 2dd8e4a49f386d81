"""The model card that is saved with a model."""

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from .configuration_asp import ASPConfig

_PURPOSES = {"ner": "named entities", "ere": "entities and their relations", "coref": "mentions that corefer"}
_TEXT = """---
{metadata}
---

# {name}

Finds {purpose} by Autoregressive Structured Prediction ([Liu et al. 2022](https://arxiv.org/abs/2210.14698)).

```python
from transformers import pipeline

find = pipeline("{task}", model="{name}", trust_remote_code=True)
find("Your text."{labels})
```

With the package `asp_hf` imported, `trust_remote_code` is not needed.
"""


def model_card(config: ASPConfig, name: str) -> ModelCard:
    scores = config.provenance.get("scores", {})
    results = [EvalResult("token-classification", "custom", "dev data", key, value) for key, value in scores.items()]
    metadata = ModelCardData(
        model_name=name,
        library_name="transformers",
        pipeline_tag="token-classification",
        tags=["asp", config.pipeline_task],
        base_model=config.provenance.get("backbone"),
        eval_results=results or None,
    )
    purpose = _PURPOSES[config.task] + ", of types that are named at call time," * config.named_labels
    call = {"task": config.pipeline_task, "labels": ', labels=["person", "city"]' * config.named_labels}
    parts = [_TEXT.format(metadata=metadata.to_yaml(), name=name, purpose=purpose, **call)]
    for title, labels in (("Entity labels", config.entity_labels), ("Relation labels", config.relation_labels)):
        if labels:  # An indented block shows any label as text.
            parts.append(f"## {title}\n\n    {' '.join(', '.join(labels).split())}\n")
    if scores:
        rows = "".join(f"| `{key}` | {value:.4f} |\n" for key, value in scores.items())
        parts.append(f"## Scores on the dev data\n\n| Metric | Value |\n|---|---|\n{rows}")
    return ModelCard("\n".join(parts))
