"""Write the two pages of the manual that come from the code: `python docs/generate.py`. A test holds them to it."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from asp_hf.training.settings import GROUPS

# Each module's public names; for a class, the methods that are part of the interface too.
PUBLIC = {
    "asp_hf": """pipeline load load_adapters predict build_graph write_graph read_graph remove_documents find_nodes
        resolve_pronouns train prepare_model fit_draft_head
        Document Document.from_words Document.from_dict Document.to_dict Document.text_of Span Relation Event Argument
        BatchPredictor DataError ASPConfig ASPForStructuredPrediction ASPForStructuredPrediction.from_pretrained
        ASPForStructuredPrediction.from_backbone ASPForStructuredPrediction.generate ASPForStructuredPrediction.forward
        ASPForStructuredPrediction.save_pretrained ASPForStructuredPrediction.push_to_hub ASPProcessor
        ASPProcessor.__call__ ASPProcessor.batch_decode ASPProcessor.training_examples ASPProcessor.collate ASPTrainer
        ASPTrainer.evaluate ASPTrainer.predict""",
    "asp_hf.formats": "read_documents write_documents load_dataset",
    "asp_hf.metrics": "score bootstrap",
    "asp_hf.render": "render print_documents print_scores",
    "asp_hf.render.graph_page": "graph_page",
}
_API = """# API reference

This page is made from the docstrings by `python docs/generate.py`. The keywords that are *settings* have
[a page of their own](settings.md), and so has [the study](joint-inference.md#your-own-learner)."""
_SETTINGS = """# Settings

A setting is a flag of `asp-hf train` (`--lora-rank 8`), a key of a recipe (`lora_rank: 8`), and a keyword of
`asp_hf.train`. Those of the model and of how text is read are stored with a model, and `load` and `from_pretrained` can
replace them, as in `asp_hf.load("coref", pool_antecedents=False)`. The defaults here are for training from a plain
backbone; a model that goes on from another [inherits some](training.md#new-labels).

[The terms](terms.md) have their own page. This one is made from the declarations by `python docs/generate.py`."""


def settings_page() -> Iterator[str]:
    yield _SETTINGS
    for title, settings in GROUPS.items():
        rows = [f"| `{setting.name}` | {setting.default} | {setting.meaning} |" for setting in settings]
        yield "\n".join([f"## {title}", "", "| Setting | Default | Meaning |", "|---|---|---|", *rows])


def api_page() -> Iterator[str]:
    yield _API
    for module, names in PUBLIC.items():
        yield f"## `{module}`"
        for name in names.split():
            member: Any = import_module(module)
            for part in name.split("."):
                member = getattr(member, part)
            yield f"{'####' if '.' in name else '###'} `{name}`"
            if parameters := _parameters(member):
                yield f"`{name.rpartition('.')[2]}({parameters})`"
            if member.__doc__:
                yield _as_markdown(inspect.cleandoc(member.__doc__))


def _parameters(member: Any) -> str:
    """None for a class that only has a library's, or the settings."""
    if inspect.isclass(member) and member.__name__ != "ASPTrainer" and not _is_plain_data(member):
        return ""
    signature = inspect.signature(member)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return str(inspect.Signature(bare))[1:-1].replace("<factory>", "[]")


def _is_plain_data(kind: type) -> bool:
    return is_dataclass(kind) and kind.__bases__ == (object,)


def _as_markdown(docstring: str) -> str:
    text = re.sub(r"\n {8}", " ", docstring)  # The further lines of an argument.
    return re.sub(r"(?m)^ {4}(\w+):", r"- `\1`:", re.sub(r"(?m)^(Args|Attributes):\n", "", text))


def pages() -> dict[str, str]:
    return {name: "\n\n".join(page()) + "\n" for name, page in (("settings.md", settings_page), ("api.md", api_page))}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
