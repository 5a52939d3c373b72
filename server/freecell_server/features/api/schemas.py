"""OpenAPI and JSON Schema documents, made from the registered routes and the protocol's types."""

import re
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import msgspec

from freecell_protocol.codec import SUBPROTOCOL, TOKEN_HEADER, decode_to_client, decode_to_server
from freecell_protocol.events import Announcement
from freecell_server.transport.http import JSON
from freecell_server.transport.routes import About

_WHOLE = {"type": "integer", "minimum": 0}
_TEXT = {"type": "string"}
_PARAMETERS: dict[str, tuple[str, Mapping[str, object]]] = {
    "code": ("Its code, in any case.", _TEXT),
    "name": ("A player's name.", _TEXT),
    "deal": ("A deal's number.", _WHOLE),
    "offset": ("How many rows to leave out.", _WHOLE),
    "limit": ("The most rows to give.", {"type": "integer", "minimum": 1, "maximum": 100}),
    "past": ("1 gives those that have ended.", {"type": "integer", "enum": [0, 1]}),
    "index": ("Go by this deal alone, from 1.", _WHOLE),
    "player": ("In a path a player's id, and in a query their name.", _TEXT),
    "after": ("The `cursor` of an earlier answer.", _TEXT),
}
_SECURITY: dict[str, list[dict[str, list[str]]]] = {
    "none": [],
    "optional": [{}, {"token": []}],
    "needed": [{"token": []}],
}


class Problem(msgspec.Struct):
    """Why a request was refused."""

    error: str
    message: str


def openapi(routes: Mapping[str, About]) -> dict[str, Any]:
    kinds = [
        Problem,
        Announcement,
        *(each.gives for each in routes.values() if not isinstance(each.gives, str)),
    ]
    found, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(kinds, found, strict=True))

    def content(gives: Any) -> dict[str, Any]:
        return {gives: {"schema": _TEXT}} if isinstance(gives, str) else {JSON: {"schema": schemas[gives]}}

    def operation(path: str, about: About) -> dict[str, Any]:
        names = [(name, "path") for name in re.findall(r"{(\w+)}", path)] + [
            (name, "query") for name in about.query
        ]
        return {
            "operationId": "_".join(re.findall(r"\w+", path)[1:]),
            "summary": about.summary,
            "security": _SECURITY[about.token],
            "parameters": [
                {
                    "name": name,
                    "in": where,
                    "required": where == "path",
                    "description": _PARAMETERS[name][0],
                    "schema": _PARAMETERS[name][1],
                }
                for name, where in names
            ],
            "responses": {
                "200": {"description": about.summary, "content": content(about.gives)},
                "default": {"description": "A refusal.", "content": content(Problem)},
            },
        }

    token = {
        "type": "apiKey",
        "in": "header",
        "name": TOKEN_HEADER,
        "description": "A player's token, percent-encoded.",
    }
    announced = {
        "requestBody": {"content": content(Announcement)},
        "responses": {"2XX": {"description": "Taken."}},
    }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "FreeCell Race",
            "version": version("freecell-race"),
            "description": "It only reads: changes go over the WebSocket. Times are milliseconds since 1970.",
        },
        "paths": {path: {"get": operation(path, about)} for path, about in sorted(routes.items())},
        "webhooks": {"announcement": {"post": announced}},
        "components": {"schemas": components, "securitySchemes": {"token": token}},
    }


def messages() -> dict[str, Any]:
    sent, received = [*decode_to_server.types.values()], [*decode_to_client.types.values()]
    found, definitions = msgspec.json.schema_components([*sent, *received])
    directions = {"to_server": {"oneOf": found[: len(sent)]}, "to_client": {"oneOf": found[len(sent) :]}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": SUBPROTOCOL,
        "description": "Each message is one msgpack map. A base64 string here is msgpack's bin.",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in directions],
        "$defs": directions | definitions,
    }
