"""A flag for each declared setting."""

from argparse import Action, ArgumentError, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from ..modeling.model_settings import TASKS
from ..training.settings import GROUPS, SETTINGS, Setting

_CHOICES = {"task": TASKS, "dtype": ("float32", "bfloat16"), "spelling": ("standard", "original")}
_METAVARS = {int: "N", float: "NUMBER", str: "TEXT"}


def add_setting_options(parser: ArgumentParser) -> None:
    for title, settings in GROUPS.items():
        group = parser.add_argument_group(title.lower())
        for setting in settings:
            help = f"{setting.meaning} (default: {setting.default})".replace("`", "")
            group.add_argument(f"--{setting.name.replace('_', '-')}", help=help, **_parsing(setting))


def _parsing(setting: Setting) -> dict[str, Any]:
    if setting.kind is bool:
        return {"action": BooleanOptionalAction}
    if setting.name in _CHOICES:
        return {"choices": _CHOICES[setting.name]}
    if setting.container is dict:
        return {"action": _Pairs, "nargs": "+", "metavar": "NAME=VALUE"}
    return {"type": setting.kind, "nargs": "+" if setting.container else None, "metavar": _METAVARS[setting.kind]}


class _Pairs(Action):
    """Reads `a=1 b=2` and `a=1,b=2`. Only the words of `--names` may have commas of their own."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None) -> None:
        mapping = {}
        for pair in values if self.dest == "names" else ",".join(values).split(","):
            try:
                name, value = pair.split("=", 1)
                value = SETTINGS[self.dest].kind(value)
            except ValueError:
                raise ArgumentError(self, f"{pair!r} is not a NAME=VALUE pair") from None
            if name in mapping:
                raise ArgumentError(self, f"{name!r} is repeated; name it once")
            mapping[name] = value
        setattr(namespace, self.dest, mapping)
