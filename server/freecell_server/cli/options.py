"""Reading a Config from flags and environment variables."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields
from importlib.metadata import version
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from freecell_server.config import Config, checked, is_utf8

from .commands import COMMANDS

_ABOUT = "Host FreeCell races. Each option can also be set by the variable beside it."
_METAVARS = {
    "host": "H",
    "port": "P",
    "redis_url": "URL",
    "public_url": "URL",
    "webhook_url": "URL",
    "data_dir": "DIR",
    "backup_dir": "DIR",
}


def flag(option: Field[Any]) -> str:
    return "--" + option.name.replace("_", "-")


def variable(option: Field[Any]) -> str:
    return option.metadata["env"] or f"FREECELL_{option.name.upper()}"


def read_options(arguments: Sequence[str]) -> tuple[Config, list[str]]:
    """The configuration, and the command with its arguments if there is one. Exits on a bad value."""
    try:
        read = _command_line().main(list(arguments), "freecell-server", standalone_mode=False)
    except typer.TyperException as error:
        print(f"freecell-server: {error.format_message().rstrip('.')} (see --help)", file=sys.stderr)
        sys.exit(2)
    if isinstance(read, int):  # It has shown the help or the version.
        sys.exit(read)
    return cast(tuple[Config, list[str]], read)


def _command_line() -> Any:
    """One command and no subcommands, so that a flag can stand before or after an operator's words."""

    def read(
        context: typer.Context,
        words: Annotated[list[str] | None, typer.Argument(metavar="[COMMAND]", hidden=True)] = None,
        yes: Annotated[bool, typer.Option("--yes", help="go ahead with what cannot be undone")] = False,
        show_version: Annotated[bool, typer.Option("--version", help="show the version")] = False,
        **texts: str | None,
    ) -> tuple[Config, list[str]]:
        if show_version:
            print(version("freecell-race"))
            raise typer.Exit
        if words:
            _check_words(words, agreed=yes)
        flags = {
            name for name in texts if getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE"
        }
        return _config(texts, flags), words or []

    fixed = list(signature(read).parameters.values())[:-1]
    read.__signature__ = Signature([*fixed, *map(_parameter, fields(Config))])  # type: ignore[attr-defined]
    listed = [f"  {f'{each.name} {each.arguments}':19}  {each.about}" for each in COMMANDS.values()]
    about = "\n".join([_ABOUT, "", "\b", "Commands, which take the server's options for its store:", *listed])
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(help=about, context_settings={"help_option_names": ["-h", "--help"]})(read)
    return typer.main.get_command(app)


def _parameter(option: Field[Any]) -> Parameter:
    default = "" if option.default in (None, ()) else f" (default {option.default})"
    metavar = _METAVARS.get(option.name, "N" if option.type is int else "TEXT")
    told = typer.Option(
        flag(option), envvar=variable(option), metavar=metavar, help=option.metadata["about"] + default
    )
    return Parameter(
        option.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, told]
    )


def _check_words(words: list[str], *, agreed: bool) -> None:
    if (command := COMMANDS.get(words[0])) is None:
        raise typer.TyperException(f"there is no command {words[0]!a}")
    if len(words) != 1 + len(kinds := command.arguments.split()):
        advice = f"{command.arguments}; put a name with spaces in quotes" if kinds else "only options"
        raise typer.TyperException(f"{command.name} takes {advice}")
    for kind, word in zip(kinds, words[1:], strict=True):
        if kind != "FILE" and not is_utf8(word):
            raise typer.TyperException(f"the name {word!a} is not UTF-8")
    if command.is_final and not agreed:
        raise typer.TyperException(f"{command.name} cannot be undone; add --yes to go ahead")


def _config(texts: Mapping[str, str | None], flags: set[str]) -> Config:
    """`flags` are those that did not come from a variable. A blank variable counts as unset."""
    given: dict[str, Any] = {}
    for option in fields(Config):
        text, is_flag = texts[option.name] or "", option.name in flags
        try:
            if is_flag and text.startswith("--"):
                raise ValueError("give it a value")
            if is_flag or (text := text.strip()):
                given[option.name] = checked(option, _converted(option, text))
        except (TypeError, ValueError) as error:
            raise typer.TyperException(f"{flag(option) if is_flag else variable(option)}: {error}") from None
    if "data_dir" in flags and "redis_url" in given:
        other = "--redis-url" if "redis_url" in flags else "REDIS_URL"
        raise typer.TyperException(f"--data-dir and {other} name two stores; give only the one that you mean")
    if os.environ.get("FREECELL_REDIS_URL") and "redis_url" not in given:
        raise typer.TyperException("FREECELL_REDIS_URL is not read; name the variable REDIS_URL")
    return Config(**given)


def _converted(option: Field[Any], text: str) -> object:
    if option.type is int:
        return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else None
    if option.default == ():
        return tuple(filter(None, map(str.strip, text.split(","))))
    if not text.strip():
        raise ValueError("must not be empty")
    return Path(text).expanduser() if option.type is Path else text
