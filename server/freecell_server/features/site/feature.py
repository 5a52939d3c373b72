"""The browser client's files, what the server says of itself, and every path that no feature has."""

from importlib.metadata import version

from starlette.responses import Response

from freecell_protocol.codec import SUBPROTOCOL
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.reports import ServerInfo
from freecell_server.features.community.service import Community
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About

from .files import web_files

_LIMITS = ("max_racers", "max_entrants", "max_actions", "max_name_length", "max_chat_length")
_MANIFEST = "manifest.webmanifest"
"""An installed app looks for updates at this address, so it has no edition in it."""
_VERSION = version("freecell-race")


def install(node: Node) -> None:
    node.routes.pages |= {"", "rules", "me", "link"}

    async def read_files() -> None:
        """So that no request waits for it. An operator's command never starts its node."""
        web_files()

    node.on_start.append(read_files)

    @node.routes.get("/api/server", About("The server's version, address and limits.", ServerInfo))
    async def about(request: Request) -> object:
        limits = {limit: getattr(node.config, limit) for limit in _LIMITS}
        name = node.get(Community).shown.name
        return ServerInfo(version=_VERSION, protocol=SUBPROTOCOL, url=request.site, limits=limits, name=name)

    @node.routes.get("/api/{path:path}")
    async def no_route(_: Request, path: str) -> None:
        raise Refusal(ErrorCode.NOT_FOUND, "the API has no such route")

    @node.routes.get("/{path:path}")
    async def page(request: Request, path: str) -> Response:
        first, _, rest = path.partition("/")
        if first == "static" or path == _MANIFEST:
            if (response := web_files().static(request, rest or path)) is not None:
                return response
        elif first in node.routes.pages or "text/html" in request.headers.get("Accept", ""):
            preview = await node.routes.previews.find(request)
            return web_files().page(request, preview, is_known=first in node.routes.pages)
        raise Refusal(ErrorCode.NOT_FOUND, "there is no such page")


FEATURE = Feature(install)
