"""A race's result, the leaderboard, and players' and deals' pages."""

from msgspec.structs import replace

from freecell_protocol import reports
from freecell_protocol.engine import MAX_DEAL
from freecell_protocol.reports import RaceReport
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.rules import exports
from freecell_server.features.rooms.rules.sight import require_report
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.transport.http import Request, whole_number
from freecell_server.transport.routes import PAGED, About

from .reader import ResultReader


def register(node: Node, reader: ResultReader) -> None:
    get, by_name = node.routes.get, node.get(Players).by_name
    node.routes.pages |= {"p", "d", "leaderboard"}

    @get("/api/races/{code}", About("A race as it stands, or its result.", RaceReport, token="optional"))
    async def race(request: Request, code: str) -> RaceReport:
        async with node.get(Rooms).logs.open_by_code(code) as room:
            state = await room.latest()
            require_report(state, await node.get(Players).reader_of(request) if state.sealed else None)
            report = exports.report(state, room.names)
        if report.phase != "finished" or node.runtime.is_stalled:
            return report
        found = await reader.changes_in(report.race)
        if found is None:
            return report
        return replace(report, ratings=found.changes, ruling=found.ruling, after_voids=found.after_voids)

    @get("/api/leaderboard", About("The rated players.", reports.Leaderboard, PAGED))
    async def leaderboard(request: Request) -> object:
        return await reader.leaderboard(*request.page())

    @get("/api/players/{name}", About("A player, and a page of their races.", reports.PlayerPage, PAGED))
    async def player(request: Request, name: str) -> object:
        return await reader.player(await by_name(name), *request.page())

    @get("/api/players/{name}/best", About("A player's best times.", reports.BestTimes, PAGED))
    async def best_times(request: Request, name: str) -> object:
        return await reader.best_times(await by_name(name), *request.page())

    @get("/api/players/{name}/rivals", About("A player's rivalries.", reports.Rivalries, PAGED))
    async def rivalries(request: Request, name: str) -> object:
        return await reader.rivalries(await by_name(name), *request.page())

    @get("/api/deals/{deal}", About("A deal's best times.", reports.DealPage, PAGED))
    async def deal_page(request: Request, deal: str) -> object:
        return await reader.deal(whole_number(deal, "a deal", 1, MAX_DEAL), *request.page())
