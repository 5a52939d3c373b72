"""Tournaments over HTTP. A crowd may ask at once, so its readers share each answer."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from starlette.responses import Response

from freecell_protocol.files.sheets import matches_lines, standings_lines
from freecell_protocol.links import tournament_link
from freecell_protocol.reports import LiveGame
from freecell_protocol.tournaments import TournamentInfo
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.steps import Steps
from freecell_server.transport.http import Request, json_response
from freecell_server.transport.qr import QR_COST, qr_response

from .live_games import live_games
from .service import TournamentLog, Tournaments

_LIVE_MS = 500


@dataclass
class _Live:
    """A tournament's live games, as they were last read."""

    games: list[LiveGame] = field(default_factory=list)
    read_at: int = 0
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass
class _Written:
    """The answers about one state of a tournament, which all its readers share."""

    seq: int = 0
    answers: dict[str | None, Response] = field(default_factory=dict)
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)


def register(node: Node, tournaments: Tournaments) -> None:
    get, runtime = node.routes.get, node.runtime
    node.routes.pages.add("t")
    all_written: WeakKeyDictionary[TournamentLog, _Written] = WeakKeyDictionary()
    all_live: WeakKeyDictionary[TournamentLog, _Live] = WeakKeyDictionary()

    @get("/api/tournaments")
    async def listings(request: Request) -> object:
        (offset, limit), past = request.page(), bool(request.number("past", 0, 0, 1))
        return await tournaments.listings(past=past, offset=offset, limit=limit)

    @get("/api/tournaments/{code}/qr.svg", cost=QR_COST)
    async def qr_code(request: Request, code: str) -> Response:
        async with tournaments.logs.open_typed(code) as log:
            return qr_response(tournament_link(request.site, (await log.latest()).code))

    @get("/api/tournaments/{code}/live")
    async def live(_: Request, code: str) -> object:
        """It reads every room that is on, so one answer serves for a moment."""
        async with tournaments.logs.open_typed(code) as log:
            kept = all_live.setdefault(log, _Live())
            async with kept.reading:
                if not 0 <= runtime.clock.now() - kept.read_at < _LIVE_MS:
                    kept.games = await live_games(await log.latest(), node.get(Rooms))
                    kept.read_at = runtime.clock.now()
                return {"games": kept.games}

    async def document(part: str | None, _: Request, code: str) -> Response:
        async with tournaments.logs.open_typed(code) as log:
            await log.latest()
            written = all_written.setdefault(log, _Written())
            async with written.writing:
                state, tournament = await tournaments.describe(log)
                if written.seq != state.seq:
                    written.seq, written.answers = state.seq, {}
                if part not in written.answers:
                    written.answers[part] = await runtime.slicer.run(_write(tournament, part))
                return written.answers[part]

    get("/api/tournaments/{code}")(partial(document, None))
    for sheet in "standings.csv", "matches.csv":
        get("/api/tournaments/{code}/" + sheet)(partial(document, sheet))


def _write(tournament: TournamentInfo, part: str | None) -> Steps[Response]:
    if part is None:
        return json_response(tournament)
    lines = []
    for line in standings_lines(tournament) if part == "standings.csv" else matches_lines(tournament):
        lines.append(line)
        yield
    download = {"Content-Disposition": f'attachment; filename="{tournament.tournament}-{part}"'}
    return Response(b"".join(lines), media_type="text/csv", headers=download)
