"""Renew a model card without losing what a user wrote in it, such as a licence.

What a user wrote is whatever differs from the card that we would write for the config beside it.
"""

import logging
import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from huggingface_hub.constants import REPOCARD_NAME
from transformers.utils import CONFIG_NAME

from ..modeling.adapters import find_file
from ..modeling.configuration_asp import ASPConfig
from .card import Card, card_metadata, card_sections, model_card

logger = logging.getLogger(__name__)

_HEADER = re.compile(r"\A\s*---\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_EXAMPLE = re.compile(r'pipeline\("asp-\w+", model="(?P<name>.*?)"(?P<remote_code>,)?')


class Edits(NamedTuple):
    """What a user made of a card.

    Attributes:
        metadata: The values that the user set.
        text: The whole text of the card.
        generated: The sections that we wrote for it, by title. Those that the user changed are no longer in the text.
    """

    metadata: dict[str, Any]
    text: str
    generated: dict[str, str]

    def with_sections(self, sections: dict[str, str]) -> str:
        """The text, with these in the places of the generated sections that are still in it."""
        text = self.text
        for title, section in self.generated.items():
            text = text.replace(section, sections.get(title, ""))
        return text

    @property
    def own_text(self) -> str:
        return self.with_sections({}).strip()


NO_EDITS = Edits({}, "", {})


def read_edits(source: str | Path) -> Edits:
    """Those of the card in a folder or a repository."""
    path = find_file(str(source), REPOCARD_NAME)
    if path is None:
        return NO_EDITS
    card = _parse(Path(path))
    settings = ASPConfig.get_config_dict(source)[0] if find_file(str(source), CONFIG_NAME) else {}
    if settings.get("model_type") != ASPConfig.model_type:
        return Edits(card.metadata, card.text, {})
    config, example = ASPConfig.from_dict(settings), _EXAMPLE.search(card.text)
    name, with_code = (example["name"], bool(example["remote_code"])) if example else ("", True)
    ours = card_metadata(config, _model_name(card.metadata))
    metadata = {key: value for key, value in card.metadata.items() if value != ours.get(key)}
    if "tags" in metadata:
        metadata["tags"] = [tag for tag in _tags(metadata) if tag not in ours["tags"]]
    return Edits(metadata, card.text, card_sections(config, name, with_code))


def renewed_card(
    config: ASPConfig, name: str, with_code: bool = True, *, replaced: Edits = NO_EDITS, brought: Edits = NO_EDITS
) -> Card:
    """The card of this model, with the edits of the card that it replaces and of the one that came with the model."""
    card = model_card(config, name, with_code)
    for key, value in brought.metadata.items():
        if key != "tags" and replaced.metadata.get(key, value) != value:
            logger.warning("The card of %s keeps its own `%s`; change it there to %r.", name, key, value)
    tags = dict.fromkeys([*_tags(card.metadata), *_tags(replaced.metadata), *_tags(brought.metadata)])
    metadata = card.metadata | brought.metadata | replaced.metadata | {"tags": list(tags)}
    sections = card_sections(config, name, with_code)
    if replaced.own_text in brought.own_text:  # So also if the user wrote nothing there.
        return Card(metadata, brought.with_sections(sections) if brought.own_text else card.text)
    added = "" if brought.own_text in replaced.own_text else f"\n{brought.own_text}\n"
    return Card(metadata, replaced.with_sections(sections) + added)


def _parse(path: Path) -> Card:
    text = path.read_text(encoding="utf-8-sig")
    header = _HEADER.match(text)
    try:
        return Card(dict(yaml.safe_load(header[1] or "") or {}), text[header.end() :]) if header else Card({}, text)
    except (yaml.YAMLError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise ValueError(f"{path}: the metadata at the top is not a YAML mapping: {cause}") from None


def _model_name(metadata: dict[str, Any]) -> str:
    match metadata:
        case {"model_name": str(name)} | {"model-index": [{"name": str(name)}]}:
            return name
    return ""


def _tags(metadata: dict[str, Any]) -> list[str]:
    tags = metadata.get("tags") or []
    return tags if isinstance(tags, list) else [tags]
