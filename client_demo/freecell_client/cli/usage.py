"""A command line that cannot be read gets one line, like every other error."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperArgument, TyperGroup, TyperOption

from .output import fail

_USAGE = 2


class OneLineErrors(TyperGroup):
    """For the outermost group, through which the errors of every command pass."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _reworded():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _reworded():
            return super().invoke(ctx)


@contextmanager
def _reworded() -> Iterator[None]:
    try:
        yield
    except typer.TyperException as error:
        if error.message.startswith("Usage:"):  # A group that is given no command shows its help.
            raise
        fail(_complaint(error), _USAGE)


def _complaint(error: typer.TyperException) -> str:
    """Typer keeps most of its kinds of error private, so they are told apart by their words."""
    message, ctx = error.message, getattr(error, "ctx", None)
    see_help = "see --help" if ctx is None else f"see `{ctx.command_path} --help`"
    if isinstance(error, typer.BadParameter) and isinstance(error.param, TyperArgument | TyperOption):
        param = error.param
        name = param.opts[0] if isinstance(param, TyperOption) else (param.metavar or "").strip("[].")
        if not message:
            about = param.help and param.help[0].lower() + param.help[1:].rstrip(".")
            return f"give {name}, {about}" if about else f"give {name}; {see_help}"
        if wanted := _wanted(param):
            return f"{'the last argument' if '|' in name else name} must be {wanted}"
    if found := re.fullmatch(r"Option '(.+)' requires an argument\.", message):
        return f"give a value after {found[1]}"
    if found := re.fullmatch(r"Option '(.+)' does not take a value\.", message):
        return f"{found[1]} takes no value; give it alone"
    if ctx is not None and (found := re.match(r"No such option: (.*)", message)):
        options = [each for param in ctx.command.params for each in (*param.opts, *param.secondary_opts)]
        if isinstance(ctx.command, TyperGroup) and not _nearest(found[1], options):
            return f"there is no option {found[1]} here; a command's options come after its name"
        return f"there is no option {found[1]}; {_nearest(found[1], options) or see_help}"
    if ctx is not None and message.startswith("No such command"):
        # Only a word is repeated, since a link may hold a secret.
        if found := re.match(r"No such command '([\w-]+)'", message):
            return f"there is no command {found[1]}; {_nearest(found[1], ctx.command.commands) or see_help}"
        return f"begin with a command; {see_help}"
    if message.startswith("Got unexpected extra argument"):
        return f"too many arguments; quote any that has spaces, or {see_help}"
    said = error.format_message().rstrip(".")
    return f"{said[:1].lower()}{said[1:]}; {see_help}"


def _wanted(param: TyperArgument | TyperOption) -> str | None:
    if choices := param.type_descriptor.choices:
        return _one_of(choices)
    if param.min is None:
        return None
    kind = "a number" if param.type_descriptor.annotation is float else "a whole number"
    return f"{kind}, {param.min} or more" if param.max is None else f"{kind} from {param.min} to {param.max}"


def _one_of(choices: Sequence[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def _nearest(typed: str, known: Iterable[str]) -> str:
    return "".join(f"did you mean {each}?" for each in difflib.get_close_matches(typed, list(known), 1, 0.7))
