"""The Python part of the surface: what each module lists in `__all__`, with its arguments and values."""

import dataclasses
import enum
import importlib
import inspect
import pkgutil
import re
from typing import Literal, get_args, get_origin

import msgspec

import freecell_client
import freecell_protocol
import freecell_server
from freecell_protocol import engine, moderation, to_server

_MADE_BY_PROGRAMS = (
    freecell_client.Client,
    freecell_client.Refusal,
    freecell_client.Repeat,
    freecell_client.SeasonSettings,
    freecell_client.Settings,
    freecell_client.TournamentSettings,
    freecell_client.TrialSettings,
    freecell_server.Config,
    engine.Board,
    engine.Move,
    engine.Rules,
    engine.WrittenGame,
    moderation.LineRef,
    to_server.Message,
    to_server.Since,
)
"""Only these, and their subclasses, have public constructors. A program is given the others."""


def _public_modules():
    found = pkgutil.iter_modules(freecell_protocol.__path__, "freecell_protocol.")
    modules = [freecell_client, freecell_server, *(importlib.import_module(each.name) for each in found)]
    return [module for module in modules if hasattr(module, "__all__")]


def listed_values(path, annotation):
    """Those of each Literal in it, and those so far of an open list."""
    if isinstance(annotation, msgspec.Meta):
        yield from (f"{path} can be {value}" for value in (annotation.extra or {}).get("open_enum", ()))
    elif get_origin(annotation) is Literal:
        yield from (f"{path} can be {value}" for value in get_args(annotation))
    else:
        for part in get_args(annotation):
            yield from listed_values(path, part)


def _bounds(path, annotation):
    """A released SDK cannot read a value beyond these, so they may neither shrink nor grow."""
    if isinstance(annotation, msgspec.Meta):
        for bound in ("ge", "le", "max_length"):
            if (limit := getattr(annotation, bound)) is not None:
                yield f"{path} has {bound} {limit}"
    elif get_origin(annotation) is Literal:
        yield f"{path} is only {', '.join(sorted(map(str, get_args(annotation))))}"
    else:
        for part in get_args(annotation):
            yield from _bounds(path, part)


def _parameters(path, function):
    parameters = inspect.signature(function).parameters.values()
    for position, each in enumerate(each for each in parameters if each.name != "self"):
        if each.name.startswith("_"):
            continue
        yield f"{path} takes {each.name}"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{path} takes {each.name} at {position}"
        if each.default is not each.empty:
            yield f"{path} can do without {each.name}"
        if not inspect.isclass(function):
            yield from listed_values(f"{path} {each.name}", each.annotation)


def _attributes(kind):
    """Those of the class and those that its constructors set, each with its annotation if it has one."""
    found = {}
    for base in (base for base in reversed(kind.__mro__) if base.__module__.startswith("freecell")):
        found |= dict.fromkeys(vars(base)) | inspect.get_annotations(base)
        if inspect.isfunction(init := vars(base).get("__init__")) and not dataclasses.is_dataclass(base):
            found |= dict.fromkeys(re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(init)))
    return {name: annotation for name, annotation in found.items() if not name.startswith("_")}


def _describe(path, value):
    yield path
    yield from listed_values(path, value)
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(path, value)
    elif isinstance(value, property):
        yield from listed_values(path, inspect.signature(value.fget).return_annotation)
    elif isinstance(value, enum.EnumType):
        yield from (f"{path}.{member.name} is {member.value}" for member in value)
    elif inspect.isclass(value) and value.__module__.startswith("freecell"):
        if issubclass(value, _MADE_BY_PROGRAMS):
            yield from _parameters(path, value)
        for name, annotation in _attributes(value).items():
            yield from _describe(f"{path}.{name}", getattr(value, name, None))
            yield from listed_values(f"{path}.{name}", annotation)
            if issubclass(value, msgspec.Struct) and not issubclass(value, to_server.Message):
                yield from _bounds(f"{path}.{name}", annotation)


def python_surface():
    for module in _public_modules():
        for name in module.__all__:
            yield from _describe(f"{module.__name__}.{name}", getattr(module, name))
