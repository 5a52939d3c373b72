"""A command line that cannot be read gets one line, like every other error."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from ..sdk.arguments import is_text
from .output import fail

_USAGE = 2


class OneLineErrors(TyperGroup):
    """For the outermost group, through which the errors of every command pass."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self._typed = tuple(args)
        with self._in_one_line():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with self._in_one_line():
            return super().invoke(ctx)

    @contextmanager
    def _in_one_line(self) -> Iterator[None]:
        try:
            yield
        except typer.TyperException as error:
            message, ctx = error.format_message(), getattr(error, "ctx", None)
            if ctx is not None and message == ctx.get_help():  # A group that is given no command shows it.
                raise
            # Typer repeats what was typed, and a link holds its secret after the #.
            for word in self._typed:
                if secret := word.partition("#")[2]:
                    message = message.replace(f"#{secret}", "#...")
            command = "" if ctx is None else f"{ctx.command_path} "
            fail(f"{message.rstrip('.')} (see `{command}--help`)", _USAGE)


class TextCommand(TyperCommand):
    """For every command. It refuses bytes that are not text, so that nothing further in has to."""

    def invoke(self, ctx: Any) -> Any:
        for param in self.params:
            if param.metavar == "FILE":  # A file's name can be any bytes.
                continue
            given = ctx.params.get(param.name)
            for value in given if isinstance(given, list | tuple) else [given]:
                if isinstance(value, str) and not is_text(value):
                    fail(f"{value} is not text in this terminal's encoding", _USAGE)
        return super().invoke(ctx)
