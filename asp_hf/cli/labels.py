"""The flags that name labels, for a model that reads them by name."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection, Sequence
from typing import Any

from ..processing.document import DataError
from ..processing.templates import read_templates


def add_label_options(parser: ArgumentParser, labels_help: str = "the types of entity to find") -> None:
    add = parser.add_argument_group("labels, for a model that reads them by name, such as open").add_argument
    add("--labels", nargs="+", metavar="LABEL", help=labels_help)
    add("--relations", nargs="+", metavar="RELATION", help='the relations to find, each read as "head RELATION tail"')
    add(
        "--names",
        nargs="+",
        type=_name,
        metavar="LABEL=WORDS",
        help='the words to read in place of a label, as in Peop=person Work_For="works for"',
    )
    add(
        "--ends",
        nargs="+",
        type=_ends,
        metavar="RELATION=HEAD,TAIL",
        help="the types that a relation may join, as in founded=person,company; write | between several",
    )


def add_event_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--events",
        nargs="+",
        action="extend",
        type=_event,
        metavar="TYPE=TEMPLATE",
        help='the events to find, as in deal="{buyer:company} acquired {target:company} for {price:money}"',
    )


def named_events(arguments: Namespace) -> dict[str, str] | None:
    """The events as `predict` takes them. A faulty template is refused here, before any model loads."""
    events = as_mapping(arguments.events, "--events")
    read_templates(events)
    return events or None


def named_relations(relations: Sequence[str] | None, arguments: Namespace) -> Any:
    """The relations as `predict` takes them, with the ends that the flags give."""
    ends = as_mapping(arguments.ends, "--ends")
    if unknown := ends.keys() - set(relations or ()):
        raise DataError(f"--ends has {min(unknown)!r}, which is not among the relations; add it to --relations")
    return as_mapping([(name, ends.get(name)) for name in relations], "--relations") if relations else None


def warn_of_unused_names(arguments: Namespace, asked: Collection[str]) -> None:
    """A mistyped label would otherwise be read as it is spelt, and score worse for no visible reason."""
    if unused := [label for label, _ in arguments.names or () if label not in asked]:
        print(f"asp-hf: warning: --names has labels not asked for: {', '.join(map(repr, unused))}", file=sys.stderr)


def as_mapping(pairs: Sequence[tuple[str, Any]] | None, flag: str) -> dict[str, Any]:
    mapping = {}
    for label, value in pairs or ():
        if label in mapping:
            raise DataError(f"{label!r} is repeated in {flag}; name it once")
        mapping[label] = value
    return mapping


def _name(text: str) -> tuple[str, str]:
    label, equals, words = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not LABEL=WORDS, as in Peop=person")
    return label, words


def _event(text: str) -> tuple[str, str]:
    name, equals, template = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f'{text!r} is not TYPE=TEMPLATE, as in deal="{{buyer}} acquired {{target}}", in quotes')
    return name, template


def _ends(text: str) -> tuple[str, list[list[str]]]:
    relation, _, types = text.partition("=")
    if types.count(",") != 1:
        raise ArgumentTypeError(f"{text!r} is not RELATION=HEAD,TAIL, as in founded=person,company")
    return relation, [[name.strip() for name in end.split("|")] for end in types.split(",")]
