"""The body of a request, as Hugging Face's Inference API has it."""

import inspect
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model, field_validator

from ..processing.prediction import predict

MOST_INPUTS, MOST_BEAMS = 1000, 8
# These decide the server's memory, so they are for whoever starts it.
_SET_AT_START = ("batch_size", "precision")


def _parameters() -> Any:
    """The options come from `predict`'s own signature. Others pass on to the pipeline, which refuses unknown ones."""
    fields: dict[str, Any] = {
        option.name: (option.annotation, None)
        for option in inspect.signature(predict).parameters.values()
        if option.kind is option.KEYWORD_ONLY and option.name not in _SET_AT_START
    }
    fields["num_beams"] = (int | None, Field(None, ge=1, le=MOST_BEAMS))
    return create_model("Parameters", __config__=ConfigDict(extra="allow", strict=True), **fields)


Parameters = _parameters()
Input = str | dict[str, Any]


class Inference(BaseModel):
    """A text or a list of them, and the pipeline's options. Those left out are as the server was started."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"inputs": "Ana moved to Oslo."}]})

    inputs: Input | list[Input]
    parameters: dict[str, Any] | None = Field(None, json_schema_extra=TypeAdapter(Parameters).json_schema())
    options: dict[str, Any] | None = Field(None, description="Hugging Face's clients send this. It is ignored.")

    @field_validator("inputs", mode="before")
    @classmethod
    def _check_inputs(cls, inputs: Any) -> Any:
        values = inputs if isinstance(inputs, list) else [inputs]
        if not all(isinstance(value, str | dict) for value in values):
            raise ValueError('give a text, an object such as {"words": [...]}, or a list of those')
        if len(values) > MOST_INPUTS:
            raise ValueError(f"a request may hold {MOST_INPUTS:,} texts")
        return inputs

    @field_validator("parameters")
    @classmethod
    def _check_parameters(cls, parameters: dict[str, Any] | None) -> dict[str, Any]:
        """They are checked, and then go on as they came."""
        given = {name: value for name, value in (parameters or {}).items() if value is not None}
        if fixed := given.keys() & _SET_AT_START:
            raise ValueError(f"{min(fixed)} is set when the server starts")
        Parameters.model_validate(given)
        return given

    @property
    def texts(self) -> list[Any]:
        return self.inputs if isinstance(self.inputs, list) else [self.inputs]
