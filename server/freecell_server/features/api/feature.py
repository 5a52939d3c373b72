"""For programs: the API's description, the socket's schema, and every public result in order."""

from functools import cache
from typing import Any

import msgspec
from starlette.responses import Response

from freecell_protocol.reports import ResultPage
from freecell_server.node import Feature, Node
from freecell_server.transport.http import JSON, Request
from freecell_server.transport.routes import About

from . import schemas
from .results import results_after

_SCHEMA_COST = 100
_DOCUMENT = dict[str, Any]


def install(node: Node) -> None:
    get = node.routes.get
    openapi = cache(lambda: msgspec.json.encode(schemas.openapi(node.routes.described)))
    messages = cache(lambda: msgspec.json.encode(schemas.messages()))

    @get("/api/openapi.json", About("This description.", _DOCUMENT), cost=_SCHEMA_COST)
    async def description(_: Request) -> Response:
        return Response(openapi(), media_type=JSON)

    @get(
        "/api/messages.schema.json",
        About("A JSON Schema of the socket's messages.", _DOCUMENT),
        cost=_SCHEMA_COST,
    )
    async def schema(_: Request) -> Response:
        return Response(messages(), media_type=JSON)

    @get("/api/results", About("Every public result, oldest first.", ResultPage, ("after", "limit")), cost=20)
    async def results(request: Request) -> ResultPage:
        return await results_after(
            node, request.query_params.get("after") or "", request.number("limit", 100, 1, 100)
        )


FEATURE = Feature(install)
