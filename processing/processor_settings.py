"""The settings of a processor, declared in the same way as a model's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

FORMAT_VERSION = 4
FROM_CONFIG = ("task", "entity_labels", "relation_labels", "symmetric_relations", "annotation_labels", "named_labels")
_PREFIXES = {"ner": "entities:", "ere": "relations:", "coref": "mentions:"}
_WINDOWS = {"ner": 128, "ere": 256, "coref": 256}


@dataclass(repr=False, eq=False)
class ProcessorSettings:
    """The fields `FROM_CONFIG` are copies: the model's config owns them, and says what they mean."""

    tokenizer: "PreTrainedTokenizerBase"
    task: str = "ner"
    entity_labels: Sequence[str] = ()
    relation_labels: Sequence[str] = ()
    symmetric_relations: Sequence[str] = ()
    annotation_labels: Sequence[str] = ()
    named_labels: bool = False
    format_version: int = FORMAT_VERSION
    window: Annotated[int | None, "The most pieces of text in a window", "128 for `ner`, else 256"] = None
    pack_sentences: Annotated[bool | None, "Put as many sentences in a window as fit", "on, except for `ere`"] = None
    context: Annotated[int, "How many pieces on each side of a window the encoder also reads"] = 0
    speakers: Annotated[bool, "Announce each change of speaker in the text"] = False
    singletons: Annotated[bool, "Learn and report clusters of one mention"] = True
    schemes: Annotated[Sequence[str], "The schemes that the model knows. A document names one, or gets the first"] = ()
    hide_singletons: Annotated[Sequence[str], "The schemes whose singletons are learnt but not reported"] = ()
    prefix: Annotated[str | None, "What the encoder reads before the text", "a word for the task"] = None
    copy_prefix: Annotated[bool, "Let the decoder copy the prefix too"] = False
    speaker_marks: Annotated[Sequence[str], "The tokens around a speaker's name"] = ("<extra_id_20>", "<extra_id_21>")
    spelling: Annotated[str, "`original` makes words and pieces as the authors' code does"] = "standard"
    trim_possessives: Annotated[
        bool, "Take an English possessive off a person, a place or an organisation", "on, unless the data keeps one"
    ] = True
    names: Annotated[Mapping[str, str] | None, "With `named_labels`, the words to read in place of a label"] = None
    names_at_once: Annotated[int, "The most labels, and the most relations, in one prompt"] = 24
    separate_names: Annotated[
        bool, "Keep different English names apart in coreference, and equal ones together", "on for `coref`"
    ] = False

    def __post_init__(self) -> None:
        self._check()
        for name, value in vars(self).items():  # As they are after saving and loading.
            if isinstance(value, tuple | list):
                setattr(self, name, list(value))
        self.names, self.format_version = dict(self.names or {}), FORMAT_VERSION
        self.window = self.window or _WINDOWS[self.task]
        if self.pack_sentences is None:
            self.pack_sentences = self.task != "ere"
        if self.prefix is None:
            self.prefix = "text:" if self.named_labels else _PREFIXES[self.task]

    def _check(self) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"This processor was saved in format {self.format_version}; upgrade asp-hf to read it.")
        if self.task not in _PREFIXES:
            raise ValueError(f"The task must be one of {list(_PREFIXES)}, not {self.task!r}.")
        if (self.window is not None and self.window < 1) or self.context < 0:
            raise ValueError(
                f"The window must be positive and the context not negative, not {self.window} and {self.context}."
            )
        if self.names and not self.named_labels:
            raise ValueError("`names` is for a model that reads its labels by name, such as `open`.")
