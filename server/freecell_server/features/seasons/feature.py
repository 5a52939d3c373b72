"""Seasons: points by place over a set of events. A table is worked out from their final places."""

from msgspec.structs import replace
from starlette.responses import Response

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.codec import unknown_settings
from freecell_protocol.events import EventPage, SeasonInfo
from freecell_protocol.files.sheets import season_lines
from freecell_server.features.events.kinds import MOST_PLACED
from freecell_server.features.events.service import Events
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node
from freecell_server.steps import Steps
from freecell_server.transport.http import Request
from freecell_server.transport.routes import PAGED, About
from freecell_server.transport.session import Session

from .organising import Organising
from .service import Seasons

_TABLE_COST = 30


def install(node: Node) -> None:
    seasons = node.get(Events).sources["season"] = node.add(Seasons(node))
    organising, get, allowance = Organising(node, seasons), node.routes.get, node.get(Rooms).allowance
    node.routes.pages.add("seasons")

    @node.sockets.on(msg.CreateSeason, cost=30)
    async def create(session: Session, request: msg.CreateSeason) -> out.Created:
        by = session.require_player().id
        allowance.spend(session.socket.address, 1 + len(request.events))
        with session.guessing():
            created = await organising.create(by, request)
        return replace(created, ignored=unknown_settings(session.request_bytes, request.settings))

    @node.sockets.on(msg.EditSeason, cost=30)
    async def edit(session: Session, request: msg.EditSeason) -> None:
        by = session.require_player().id
        allowance.spend(session.socket.address, 1 + len(request.add))
        with session.guessing():
            await organising.edit(by, request)

    @get("/api/seasons", About("The listed seasons, the last to change first.", EventPage, PAGED))
    async def listed(request: Request) -> EventPage:
        return await seasons.listed(*request.page())

    about = About(
        "A season, and a page of its table. Without `limit` it is whole.", SeasonInfo, PAGED, "optional"
    )

    @get("/api/seasons/{code}", about, cost=_TABLE_COST)
    async def season(request: Request, code: str) -> SeasonInfo:
        offset, limit = (
            request.page() if request.query_params.get("limit") else (request.page()[0], MOST_PLACED)
        )
        return await seasons.info(code, await node.get(Players).reader_of(request), offset, limit)

    @get("/api/seasons/{code}/table.csv", About("A season's table.", "text/csv"), cost=_TABLE_COST)
    async def sheet(_: Request, code: str) -> Response:
        info = await seasons.info(code, None, 0, MOST_PLACED)
        download = {"Content-Disposition": f'attachment; filename="{info.code}-table.csv"'}
        return Response(
            await node.runtime.slicer.run(_written(info)), media_type="text/csv", headers=download
        )


def _written(info: SeasonInfo) -> Steps[bytes]:
    lines = []
    for line in season_lines(info):
        lines.append(line)
        yield
    return b"".join(lines)


FEATURE = Feature(install)
