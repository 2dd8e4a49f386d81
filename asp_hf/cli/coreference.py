"""The flags that tell coreference who is who."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from .labels import as_mapping


def add_alias_option(parser: ArgumentParser) -> None:
    help = 'the other names of a name, as in "Elizabeth Bennet=Lizzy,Eliza"'
    parser.add_argument("--aliases", nargs="+", type=_alias, metavar="NAME=OTHER,...", help=help)


def given_aliases(arguments: Namespace) -> dict[str, list[str]]:
    return as_mapping(arguments.aliases, "--aliases")


def _alias(text: str) -> tuple[str, list[str]]:
    name, equals, others = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f'{text!r} is not NAME=OTHER,..., as in "Elizabeth Bennet=Lizzy,Eliza"')
    return name.strip(), [other.strip() for other in others.split(",") if other.strip()]
