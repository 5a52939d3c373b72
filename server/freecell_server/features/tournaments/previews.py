"""The preview of a tournament's link."""

from freecell_protocol.links import tournament_link
from freecell_server.node import Node
from freecell_server.transport.http import Request
from freecell_server.transport.previews import Preview

from .service import Tournaments

_FORMATS = {
    "single": "A single-elimination FreeCell tournament",
    "double": "A double-elimination FreeCell tournament",
    "round-robin": "A round-robin FreeCell tournament",
    "swiss": "A Swiss FreeCell tournament",
    "heats": "A FreeCell tournament in heats",
}
_PHASES = {
    "registration": "It has not started yet.",
    "check_in": "Check-in is open.",
    "running": "It is under way.",
    "finished": "It has finished.",
    "cancelled": "It was called off.",
}


def register(node: Node, tournaments: Tournaments) -> None:
    async def tournament(request: Request, code: str) -> Preview:
        async with tournaments.logs.open_by_code(code) as log:
            t = await log.latest()
        count = len(t.seeds)
        field = f" with {count:,} entrant{'' if count == 1 else 's'}" if count else ""
        description = f"{_FORMATS[t.settings.format]}{field}. {_PHASES[t.phase]}"
        return Preview(t.settings.name, description, tournament_link(request.site, t.code))

    node.routes.previews.add("/t/new", None)
    node.routes.previews.add("/t/{code}", tournament)
    node.routes.previews.add("/t/{code}/live", tournament)
