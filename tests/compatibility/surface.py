"""All that a program can be written against, one fact a line. A release may only add lines."""

import contextlib
import dataclasses
import inspect
import io
import re
from pathlib import Path

import typer

import freecell_client.cli
from freecell_client.sdk import keyring
from freecell_protocol import codec
from freecell_server import Config
from freecell_server.cli import options
from freecell_server.cli.commands import COMMANDS
from freecell_server.config import CHOICES
from tests.compatibility.surface_http import http_surface
from tests.compatibility.surface_python import listed_values, python_surface


def _client_command(path, command):
    yield path
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    annotations = inspect.get_annotations(command.callback) if command.callback else {}
    for each in command.params:
        is_argument = each in arguments
        words = [f"argument {arguments.index(each) + 1}"] if is_argument else each.opts + each.secondary_opts
        for word in words:
            yield f"{path} {word}"
            yield from listed_values(f"{path} {word}", annotations.get(each.name))
            if is_argument and not each.required:
                yield f"{path} can do without {word}"
            if each.nargs == -1 or each.multiple:
                yield f"{path} {word} can be repeated"
            if each.envvar:
                yield f"{path} {word} is read from {each.envvar}"
    for name, below in getattr(command, "commands", {}).items():
        yield from _client_command(f"{path} {name}", below)


def _server_command():
    with contextlib.redirect_stdout(io.StringIO()) as told, contextlib.suppress(SystemExit):
        options.read_options(["--help"])
    yield from (
        f"freecell-server {flag}" for flag in re.findall(r"^  (?:-h, )?(--[\w-]+)", told.getvalue(), re.M)
    )
    for name, command in COMMANDS.items():
        yield f"freecell-server {name}"
        yield from (
            f"freecell-server {name} argument {n}" for n, _ in enumerate(command.arguments.split(), 1)
        )
    for each in dataclasses.fields(Config):
        path = f"freecell-server {options.flag(each)}"
        yield f"{path} is read from {options.variable(each)}"
        yield from (f"{path} can be {choice}" for choice in CHOICES.get(each.name, ()))


def _messages():
    for way, decoder in (("to the server", codec.decode_to_server), ("to a client", codec.decode_to_client)):
        for tag, kind in decoder.types.items():
            yield from (f"{way}: {tag} has {field}" for field in ("t", *kind.__struct_encode_fields__))


async def surface(folder: Path) -> list[str]:
    """`folder` is for the store of the server that is asked what it serves."""
    variables = re.findall(r'environ\.get\("(\w+)"', inspect.getsource(keyring))
    return sorted(
        {
            *python_surface(),
            *(f"freecell_client reads {name}" for name in variables),
            *_client_command("freecell-race", typer.main.get_command(freecell_client.cli.app)),
            *_server_command(),
            *_messages(),
            *await http_surface(folder),
        }
    )
