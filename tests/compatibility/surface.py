"""All that a program can be written against, one fact a line. A release may only add lines."""

import ast
import dataclasses
import enum
import importlib
import inspect
import re
from pathlib import Path

import msgspec
import typer

import freecell_client.cli
from freecell_protocol import codec
from freecell_server import Config, options
from freecell_server.commands import COMMANDS

ROOT = Path(__file__).parents[2]
PACKAGES = ("freecell_client", "freecell_server", "freecell_protocol.engine")
_MADE_BY_THE_PACKAGE = {"Room", "Tournament", "Queue", "Server"}
"""Their constructors are not public."""


def public_modules():
    """As docs/compatibility.md lists them."""
    row = next(
        line for line in (ROOT / "docs/compatibility.md").read_text().splitlines() if "the modules" in line
    )
    return [
        f"freecell_protocol.{name}" for name in re.findall(r"`(\w+)`", row) if name != "freecell_protocol"
    ]


def _defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", node)
        name = getattr(target, "id", None) or getattr(target, "name", "_")
        if not name.startswith("_"):
            yield name


def _parameters(path, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        place = "" if each.kind is each.KEYWORD_ONLY else f" at {position}"
        yield f"{path} takes {each.name}{place}"
        if each.default is not each.empty:
            yield f"{path} can do without {each.name}"


def _attributes(kind):
    """Those of the class, and those that its constructors set."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("freecell")]
    names = {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    for base in own:
        if inspect.isfunction(init := vars(base).get("__init__")) and not dataclasses.is_dataclass(base):
            names.update(re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(init)))
    return sorted(name for name in names if not name.startswith("_"))


def _describe(path, value):
    yield path
    if inspect.isfunction(value):
        yield from _parameters(path, value)
    elif inspect.isclass(value) and value.__module__.startswith("freecell"):
        if issubclass(value, enum.Enum):
            yield from (f"{path}.{member.name} is {member.value}" for member in value)
            return
        is_data = issubclass(value, msgspec.Struct | tuple) or dataclasses.is_dataclass(value)
        is_internal = value.__name__ in _MADE_BY_THE_PACKAGE and not value.__module__.startswith(
            "freecell_protocol"
        )
        if not is_internal and (is_data or "__init__" in vars(value)):
            yield from _parameters(path, value)
        for name in ["url"] if is_internal and is_data else _attributes(value):
            yield f"{path}.{name}"
            if inspect.isfunction(method := getattr(value, name, None)):
                yield from _parameters(f"{path}.{name}", method)


def _python():
    for name in (*PACKAGES, *public_modules()):
        module = importlib.import_module(name)
        for each in module.__all__ if name in PACKAGES else _defined_in(module):
            yield from _describe(f"{name}.{each}", getattr(module, each))


def _commands(path, command):
    yield path
    for each in command.params:
        yield from (f"{path} {word}" for word in (*each.opts, *each.secondary_opts) if word.startswith("-"))
    for name, below in getattr(command, "commands", {}).items():
        yield from _commands(f"{path} {name}", below)


def surface():
    lines = [*_python(), *_commands("freecell-race", typer.main.get_command(freecell_client.cli.app))]
    lines += [f"freecell-server {name} {command.arguments}".strip() for name, command in COMMANDS.items()]
    lines += [
        f"freecell-server {options.flag(each)} {options.variable(each)}"
        for each in dataclasses.fields(Config)
    ]
    for way, decoder in (("to the server", codec.decode_to_server), ("to a client", codec.decode_to_client)):
        for tag, kind in decoder.types.items():
            lines += [f"{way}: {tag} has {field}" for field in ("t", *kind.__struct_encode_fields__)]
    routes = re.findall(r"`(/[\w/.]+)`", (ROOT / "docs/http-api.md").read_text())
    return sorted({*lines, *(f"GET {route}" for route in routes)})
