"""A recogniser for Presidio. This needs the extra `presidio`."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from presidio_analyzer import AnalysisExplanation, LocalRecognizer, RecognizerResult

from ..checkpoints.loading import pipeline
from .batch_predictor import as_columns

_ASKED = {
    "person": "PERSON",
    "organization": "ORGANIZATION",
    "location": "LOCATION",
    "address": "LOCATION",
    "date": "DATE_TIME",
    "phone number": "PHONE_NUMBER",
    "email address": "EMAIL_ADDRESS",
    "account number": "ID",
    "id number": "ID",
}
_BUNDLED = {"PER": "PERSON", "Peop": "PERSON", "ORG": "ORGANIZATION", "Org": "ORGANIZATION"}
_BUNDLED |= {"LOC": "LOCATION", "Loc": "LOCATION"}


class ASPRecognizer(LocalRecognizer):
    """Finds Presidio's entities with a model.

    Args:
        model: A bundled model's name, a folder or a Hub id.
        entity_mapping: Presidio's entity for each of the model's labels. A model such as `open` is asked these labels.
            By default it is asked for common identifiers, and any other model reports all of its own labels.
        options: Those of `pipeline`, such as `threshold` and `device`.
    """

    def __init__(
        self,
        model: str | PathLike[str] = "open",
        entity_mapping: Mapping[str, str] | None = None,
        supported_language: str = "en",
        **options: Any,
    ) -> None:
        self.pipeline = pipeline(model, **options)
        config = self.pipeline.model.config
        if config.task == "coref":
            raise ValueError(f"{model} finds no entities; use a model such as open or ner")
        known = options.get("labels") or config.entity_labels
        own = {label: (_ASKED | _BUNDLED).get(label) or label.upper().replace(" ", "_") for label in known}
        self.entity_mapping = dict(entity_mapping or own or _ASKED)
        asked = options.get("labels") or list(self.entity_mapping)
        self._asked: dict[str, Any] = {"labels": asked} if config.named_labels else {}
        if unknown := self.entity_mapping.keys() - set(self._asked.get("labels", known)):
            raise ValueError(f"{model} does not look for {min(unknown)!r}; its labels are {list(known)}")
        super().__init__(sorted(set(self.entity_mapping.values())), supported_language=supported_language)

    def load(self) -> None:
        """The model is loaded already, since the supported entities depend on it."""

    def analyze(
        self, text: str, entities: list[str] | None = None, nlp_artifacts: Any = None
    ) -> list[RecognizerResult]:
        """All labels are always asked: a model that lacks the right one takes the nearest."""
        results = []
        for span in as_columns(self.pipeline(text, **self._asked))["entities"]:
            if (entity := self.entity_mapping.get(span["entity_group"])) and (not entities or entity in entities):
                why = AnalysisExplanation(self.name, span["score"], textual_explanation=span["entity_group"])
                results.append(RecognizerResult(entity, span["start"], span["end"], span["score"], why))
        return results
