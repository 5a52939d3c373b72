"""Writes the parts of the docs that come from the code. Run it with `make docs`.

A part stands between `<!-- generated: NAME -->` and `<!-- end -->`. NAME is in PARTS, or an example's path.
"""

import ast
import inspect
import re
from dataclasses import fields
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import inspect as shape

from freecell_protocol import codec, errors, reports, to_client, to_server
from freecell_server import Config
from freecell_server.cli import options
from tests.generated_types import SHAPE_MODULES
from tests.server.race.outcomes import EVERY, TABLE

ROOT = Path(__file__).parents[1]
_PART = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LANGUAGES = {".py": "python", ".mjs": "js"}
_PLAIN = {
    shape.StrType: "string",
    shape.BoolType: "bool",
    shape.BytesType: "bin",
    shape.NoneType: "nil",
    shape.FloatType: "float",
}


def _notes(kind: type) -> dict[str, str]:
    """The docstrings that follow the attributes of a class and of its bases."""
    notes = {}
    for each in reversed(kind.__mro__):
        if each.__module__.startswith("freecell"):
            for attribute, following in pairwise(ast.parse(inspect.getsource(each)).body[0].body):
                if isinstance(attribute, ast.AnnAssign | ast.Assign) and isinstance(following, ast.Expr):
                    name = attribute.target if isinstance(attribute, ast.AnnAssign) else attribute.targets[0]
                    notes[name.id] = " ".join(following.value.value.split())
    return notes


def _type(info: shape.Type) -> str:
    match info:
        case shape.IntType():
            return "int" if info.le is None or info.le > 2**40 else f"int {info.ge} to {info.le}"
        case shape.LiteralType():
            return ", ".join(f'`"{value}"`' for value in info.values)
        case shape.Metadata():
            return f"string (so far {_type(shape.LiteralType(info.extra['open_enum']))})"
        case shape.UnionType():
            return " or ".join(map(_type, info.types))
        case shape.ListType() | shape.VarTupleType():
            return (
                f"array of ({_type(info.item_type)})"
                if " " in _type(info.item_type)
                else f"array of {_type(info.item_type)}"
            )
        case shape.TupleType():
            return f"[{', '.join(map(_type, info.item_types))}]"
        case shape.NamedTupleType():
            return f"`[{', '.join(field.name for field in info.fields)}]`"
        case shape.StructType():
            return info.cls.__name__
        case shape.DictType():
            return "map"
    return _PLAIN[type(info)]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def _struct(title: str, kind: type) -> str:
    notes, rows = _notes(kind), []
    for field in shape.type_info(kind).fields:
        default = "" if field.default is msgspec.NODEFAULT else f"`{field.default!r}`"
        default = {
            "`None`": "nil",
            "`True`": "true",
            "`False`": "false",
            "`b''`": "empty",
            "`''`": "empty",
        }.get(default, default.replace("'", '"'))
        name = f"`{field.encode_name}`" + (f" ({field.name})" if field.name != field.encode_name else "")
        if field.name != "id" or not issubclass(kind, to_server.Request | to_client.Answer):
            rows.append(
                [
                    name,
                    _type(field.type),
                    default or ("" if field.required else "defaults"),
                    notes.get(field.name, ""),
                ]
            )
    table = "\n" + _table(["field", "type", "default", "meaning"], rows) if rows else ""
    return f"### {title}\n\n{' '.join(kind.__doc__.split())}\n{table}"


def _messages(decoder: codec.Decoder) -> str:
    return "\n".join(_struct(f"`{tag}`", kind) for tag, kind in decoder.types.items())


def _structs(*modules) -> str:
    kinds = (kind for module in modules for kind in vars(module).values() if isinstance(kind, type))
    own = (kind for kind in kinds if kind.__module__.startswith(tuple(each.__name__ for each in modules)))
    shapes = dict.fromkeys(
        kind for kind in own if issubclass(kind, msgspec.Struct) and not kind.__struct_config__.tag_field
    )
    return "\n".join(_struct(kind.__name__, kind) for kind in shapes)


def _codes(kind) -> str:
    return _table(["code", "meaning"], [[f"`{code.value}`", _notes(kind)[code.name]] for code in kind])


def _options() -> str:
    def default(option):
        return (
            "a per-user data folder"
            if option.type is Path
            else f"`{option.default}`"
            if option.default
            else ""
        )

    rows = [
        [f"`{options.flag(each)}`", f"`{options.variable(each)}`", default(each), each.metadata["about"]]
        for each in fields(Config)
    ]
    return _table(["flag", "variable", "default", "meaning"], rows)


def _outcomes(part: str) -> str:
    rows = [
        ["all" if row.kinds == EVERY else ", ".join(row.kinds), row.happens, row.result, row.ratings]
        for row in TABLE[part]
    ]
    columns = 3 if all(row[3] == "none" for row in rows) else 4
    return _table(["rooms", "what happens", "what follows", "ratings"][:columns], [r[:columns] for r in rows])


PARTS = {
    **{f"outcomes-{part}": partial(_outcomes, part) for part in TABLE},
    "to-server": lambda: _messages(codec.decode_to_server),
    "to-client": lambda: _messages(codec.decode_to_client),
    "shapes": lambda: _structs(*SHAPE_MODULES, to_server, to_client),
    "reports": lambda: _structs(reports),
    "error-codes": lambda: _codes(errors.ErrorCode),
    "close-codes": lambda: _codes(errors.CloseCode),
    "options": _options,
}


def _example(path: Path) -> str:
    return f"```{_LANGUAGES[path.suffix]}\n{path.read_text()}```\n"


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def refreshed(page: Path) -> str:
    def part(match: re.Match) -> str:
        name = match[2]
        text = PARTS[name]() if name in PARTS else _example(ROOT / name)
        return f"{match[1]}{text}{match[3]}"

    return _PART.sub(part, page.read_text())


if __name__ == "__main__":
    for each in pages():
        each.write_text(refreshed(each))
