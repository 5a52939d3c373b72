"""Reading a Config from flags and environment variables."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from .commands import COMMANDS
from .config import Config, checked, is_utf8

_ABOUT = "Host FreeCell races. Each option can also be set by the variable beside it."
_METAVARS = {"host": "H", "port": "P", "redis_url": "URL", "public_url": "URL", "data_dir": "DIR"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def flag(option: Field[Any]) -> str:
    return "--" + option.name.replace("_", "-")


def variable(option: Field[Any]) -> str:
    return option.metadata["env"] or f"FREECELL_{option.name.upper()}"


def read_options(arguments: Sequence[str], environment: Mapping[str, str]) -> tuple[Config, list[str]]:
    """The configuration, and the command with its arguments if there is one. Exits on a bad value.

    A flag wins over its variable, and an empty variable counts as unset.
    """
    listed = [f"  {name + ' ' + command.arguments:20}  {command.about}" for name, command in COMMANDS.items()]
    parser = _Parser(
        prog="freecell-server",
        usage="%(prog)s [COMMAND] [--host H] [--port P] [--redis-url URL | --data-dir DIR] [options]",
        description="\n".join(
            [_ABOUT, "", "commands, which take the server's options for its store:", *listed]
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--yes", action="store_true", help="go ahead with erase, which cannot be undone")
    parser.add_argument("--version", action="version", version=version("freecell-race"))
    for option in fields(Config):
        default = "" if option.default in (None, ()) else f"default {option.default}; "
        parser.add_argument(
            flag(option),
            type=partial(_convert, option),
            metavar=_METAVARS.get(option.name, "N" if option.type is int else "TEXT"),
            help=f"{option.metadata['about']} ({default}{variable(option)})".replace("%", "%%"),
        )
    parsed = vars(parser.parse_intermixed_args(arguments))
    agreed = parsed.pop("yes")
    if words := parsed.pop("words"):
        if words[0] not in COMMANDS:
            parser.error(f"there is no command {words[0]!a}")
        if len(words) != 1 + len((wanted := COMMANDS[words[0]].arguments).split()):
            advice = f"{wanted}; put a name with spaces in quotes" if wanted else "only options"
            parser.error(f"{words[0]} takes {advice}")
        for kind, word in zip(wanted.split(), words[1:], strict=True):
            if kind != "FILE" and not is_utf8(word):
                parser.error(f"the name {word!a} is not UTF-8")
        if words[0] == "erase" and not agreed:
            parser.error("erasing cannot be undone; add --yes to go ahead")
    if parsed["data_dir"] and parsed["redis_url"]:
        parser.error("--data-dir and --redis-url name two stores; give only the one that you mean")
    if parsed["data_dir"] and environment.get("REDIS_URL", "").strip():
        parser.error("--data-dir and REDIS_URL name two stores; unset the one that you do not mean")
    if environment.get("FREECELL_REDIS_URL") and not (parsed["redis_url"] or environment.get("REDIS_URL")):
        parser.error("FREECELL_REDIS_URL is not read; name the variable REDIS_URL")
    given = {name: value for name, value in parsed.items() if value is not None}
    for option in fields(Config):
        if option.name not in given and (text := environment.get(variable(option), "").strip()):
            try:
                given[option.name] = _convert(option, text)
            except argparse.ArgumentTypeError as error:
                parser.error(f"{variable(option)}: {error}")
    return Config(**given), words


def _convert(option: Field[Any], text: str) -> object:
    value: object = text
    if option.type is int:
        value = int(text) if text.isascii() and text.isdigit() and len(text) < 20 else None
    elif option.default == ():
        value = tuple(filter(None, map(str.strip, text.split(","))))
    elif not text.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    elif option.type is Path:
        value = Path(text).expanduser()
    try:
        return checked(option, value)
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
