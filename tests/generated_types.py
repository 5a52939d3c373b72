"""Writes the browser client's types for the protocol's messages. Run it with `make docs`."""

import json
from pathlib import Path
from typing import Literal, get_args, get_origin

import msgspec
from msgspec import inspect as shape

from freecell_protocol import (
    analysis,
    codec,
    community,
    events,
    moderation,
    online,
    ratings,
    reports,
    rooms,
    to_client,
    to_server,
    tournaments,
    trials,
)

FILE = Path(__file__).parents[1] / "client_demo/freecell_client/web/net/types.d.ts"

_HEAD = """\
// Written by `make docs` from `freecell_protocol`. Do not edit it. docs/messages.md explains each field.
// Only `@import` comments name this file, so no browser downloads it.
"""
SHAPE_MODULES = (rooms, ratings, analysis, tournaments, trials, events, online, community, moderation)
"""The protocol's modules whose structs messages are made of. The reference follows this order too."""
_MODULES = (*SHAPE_MODULES, reports, to_client, to_server)
_PLAIN = {
    shape.AnyType: "any",
    shape.BoolType: "boolean",
    shape.BytesType: "Uint8Array",
    shape.FloatType: "number",
    shape.IntType: "number",
    shape.NoneType: "null",
    shape.StrType: "string",
}
_ENUMS = {
    name: get_args(value)
    for module in _MODULES
    for name, value in vars(module).items()
    if get_origin(value) is Literal
}


def _literals(values: tuple[str, ...]) -> str:
    return " | ".join(map(json.dumps, values))


def _enum(values: tuple[str, ...]) -> str:
    return next((name for name, known in _ENUMS.items() if set(known) == set(values)), _literals(values))


def _type(info: shape.Type, *, sent: bool) -> str:
    """`sent` says that the browser writes the value, and so may leave out what has a default."""
    match info:
        case shape.LiteralType():
            return _enum(info.values)
        case shape.Metadata():
            # The list may grow, but a server gives out the browser client of its own version.
            return _enum(info.extra["open_enum"])
        case shape.UnionType():
            return " | ".join(_type(each, sent=sent) for each in info.types)
        case shape.ListType() | shape.VarTupleType():
            item = _type(info.item_type, sent=sent)
            return f"({item})[]" if " | " in item else f"{item}[]"
        case shape.TupleType():
            return f"[{', '.join(_type(each, sent=sent) for each in info.item_types)}]"
        case shape.NamedTupleType():
            return f"[{', '.join(f'{each.name}: {_type(each.type, sent=sent)}' for each in info.fields)}]"
        case shape.DictType():
            return f"Record<string, {_type(info.value_type, sent=sent)}>"
        case shape.StructType():
            is_partial = sent and not any(field.required for field in info.fields)
            return f"Partial<{info.cls.__name__}>" if is_partial else info.cls.__name__
    return _PLAIN[type(info)]


def _struct(kind: type[msgspec.Struct]) -> str:
    info, sent = shape.type_info(kind), kind.__module__.startswith(to_server.__name__)
    omits_defaults = sent or kind.__struct_config__.omit_defaults
    lines = [] if info.tag_field is None else [f'{info.tag_field}: "{info.tag}"']
    for field in info.fields:
        mark = "?" if omits_defaults and not field.required else ""
        lines.append(f"{field.encode_name}{mark}: {_type(field.type, sent=sent)}")
    return f"export type {kind.__name__} = {{\n" + "".join(f"  {line};\n" for line in lines) + "};\n"


def _union(name: str, base: type, messages: list[type]) -> str:
    members = " | ".join(kind.__name__ for kind in messages if issubclass(kind, base))
    return f"export type {name} = {members};\n"


def text() -> str:
    received, sent = list(codec.decode_to_client.types.values()), list(codec.decode_to_server.types.values())
    parts = [
        kind
        for module in _MODULES
        for kind in vars(module).values()
        if isinstance(kind, type)
        and issubclass(kind, msgspec.Struct)
        and kind.__module__.startswith(module.__name__)
        and kind.__struct_config__.tag_field is None
    ]
    return "\n".join(
        [
            _HEAD,
            "".join(f"export type {name} = {_literals(values)};\n" for name, values in _ENUMS.items()),
            *map(_struct, [*parts, *received, *sent]),
            _union("Message", to_client.Message, received),
            _union("Answer", to_client.Answer, received),
            _union("Diff", to_client.Diff, received),
            _union("Request", to_server.Request, sent),
        ]
    )


if __name__ == "__main__":
    FILE.write_text(text())
