"""Pipelines that are loaded once, and the spans in their results."""

from functools import cache

import pytest
from tiny import random_model
from transformers import pipeline

bundled = cache(pipeline)


@cache
def tiny(task, **settings):
    return pipeline(f"asp-{task}", model=random_model(task, **settings)[0])


def spans_of(result):
    if isinstance(result, list):
        return result
    return result["entities"] if "entities" in result else [m for cluster in result["clusters"] for m in cluster]


def found(result):
    return [(span["word"], span["start"], span["end"]) for span in spans_of(result)]


def nearly(value):
    """Equals a result but for the last digits of its scores, which depend on what else is in a batch."""
    if isinstance(value, dict):
        return {key: nearly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(nearly, value))
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value
