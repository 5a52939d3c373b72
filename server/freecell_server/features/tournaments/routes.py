"""Tournaments over HTTP. A crowd may ask at once, so its readers share each answer."""

from functools import partial

from starlette.responses import Response

from freecell_protocol.files.sheets import matches_lines, standings_lines
from freecell_protocol.links import tournament_link
from freecell_protocol.reports import LiveGame, LiveGames, TournamentPage
from freecell_protocol.tournaments import TournamentInfo
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.shared_work import SharedWork
from freecell_server.steps import Steps
from freecell_server.transport.http import Request, json_response
from freecell_server.transport.qr import QR_COST, SVG, qr_response
from freecell_server.transport.routes import PAGED, About

from .live_games import live_games
from .service import Tournaments

_LIVE_MS = 500


def register(node: Node, tournaments: Tournaments) -> None:
    get, runtime = node.routes.get, node.runtime
    node.routes.pages.add("t")
    games = SharedWork[list[LiveGame]]()

    @get("/api/tournaments", About("The listed tournaments, newest first.", TournamentPage, (*PAGED, "past")))
    async def listings(request: Request) -> object:
        (offset, limit), past = request.page(), bool(request.number("past", 0, 0, 1))
        return await tournaments.listings(past=past, offset=offset, limit=limit)

    @get("/api/tournaments/{code}/qr.svg", About("A tournament's link as a QR code.", SVG), cost=QR_COST)
    async def qr_code(request: Request, code: str) -> Response:
        async with tournaments.logs.open_by_code(code) as log:
            return qr_response(tournament_link(request.site, (await log.latest()).code))

    @get("/api/tournaments/{code}/live", About("A tournament's games that are on.", LiveGames))
    async def live(_: Request, code: str) -> object:
        """It reads every room that is on, so one answer serves for a moment."""
        async with tournaments.logs.open_by_code(code) as log:
            t, rooms = await log.latest(), node.get(Rooms)
            found = await games.get(
                log, lambda: runtime.clock.now() // _LIVE_MS, lambda _: live_games(t, rooms)
            )
            return LiveGames(games=found)

    async def document(part: str | None, answers: SharedWork[Response], _: Request, code: str) -> Response:
        async with tournaments.logs.open_by_code(code) as log:

            async def write(_: object) -> Response:
                return await runtime.slicer.run(_write((await tournaments.describe(log))[1], part))

            await log.latest()
            return await answers.get(log, lambda: log.state.seq, write)

    get("/api/tournaments/{code}", About("A tournament.", TournamentInfo))(
        partial(document, None, SharedWork())
    )
    for sheet in "standings.csv", "matches.csv":
        get(
            "/api/tournaments/{code}/" + sheet,
            About(f"A tournament's {sheet.removesuffix('.csv')}.", "text/csv"),
        )(partial(document, sheet, SharedWork()))


def _write(tournament: TournamentInfo, part: str | None) -> Steps[Response]:
    if part is None:
        return json_response(tournament)
    lines = []
    for line in standings_lines(tournament) if part == "standings.csv" else matches_lines(tournament):
        lines.append(line)
        yield
    download = {"Content-Disposition": f'attachment; filename="{tournament.tournament}-{part}"'}
    return Response(b"".join(lines), media_type="text/csv", headers=download)
