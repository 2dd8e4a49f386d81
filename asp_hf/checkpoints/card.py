"""The model card that is saved with a model."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml
from huggingface_hub import EvalResult, ModelCardData
from huggingface_hub.constants import REPOCARD_NAME

from ..modeling.configuration_asp import LEAST_TRANSFORMERS, ASPConfig

_PURPOSES = {"ner": "named entities", "ere": "entities and their relations", "coref": "mentions that corefer"}
_INTRODUCTION = """# {name}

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


class Card(NamedTuple):
    """The metadata stays a plain dict, since the Hub's own class drops the parts of it that it does not know."""

    metadata: dict[str, Any]
    text: str

    def __str__(self) -> str:
        return f"---\n{yaml.safe_dump(self.metadata, sort_keys=False, allow_unicode=True)}---\n{self.text}"

    def save(self, folder: Path) -> None:
        (folder / REPOCARD_NAME).write_text(str(self), encoding="utf-8")


def model_card(config: ASPConfig, name: str, with_code: bool = True) -> Card:
    return Card(card_metadata(config, name), "\n" + "\n".join(card_sections(config, name, with_code).values()))


def card_metadata(config: ASPConfig, name: str) -> dict[str, Any]:
    results = [EvalResult("token-classification", "custom", "dev data", *score) for score in _scores(config)]
    metadata = ModelCardData(
        library_name="transformers",
        pipeline_tag="other",  # No pipeline of the library can run the model.
        tags=["asp", config.pipeline_task],
        base_model=config.provenance.get("backbone"),
        model_name=name,
        eval_results=results or None,
    )
    if config.base_model and metadata.base_model:
        metadata["base_model_relation"] = "adapter"
    return metadata.to_dict()


def card_sections(config: ASPConfig, name: str, with_code: bool) -> dict[str, str]:
    """The parts of the text, by title."""
    purpose = _PURPOSES[config.task] + (", of types that are named at call time," if config.named_labels else "")
    call = {"task": config.pipeline_task, "labels": ', labels=["person", "city"]' if config.named_labels else ""}
    introduction = _INTRODUCTION.format(
        name=name, purpose=purpose, **call, **_WITH_CODE if with_code else _WITHOUT_CODE
    )
    rows = "\n".join(f"| `{key}` | {value:.4f} |" for key, value in _scores(config))
    bodies = {
        "Entity labels": _as_block(config.entity_labels),
        "Relation labels": _as_block(config.relation_labels),
        "Scores on the dev data": rows and f"| Metric | Value |\n|---|---|\n{rows}",
        "Terms of the training data": config.provenance.get("terms"),
    }
    return {"": introduction} | {title: f"## {title}\n\n{body}\n" for title, body in bodies.items() if body}


def _scores(config: ASPConfig) -> list[tuple[str, float]]:
    return sorted(config.provenance.get("scores", {}).items())  # In the order that they have once stored.


def _as_block(labels: list[str]) -> str:
    """An indented block shows any label as text."""
    return f"    {' '.join(', '.join(labels).split())}" if labels else ""
