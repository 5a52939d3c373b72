"""A race's moves and its link, over HTTP. A reader is shown no more than a spectator may see."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext

from starlette.responses import Response

from freecell_protocol.links import room_link
from freecell_protocol.reports import Replay
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.transport.http import JSON, Request, json_pieces, streamed
from freecell_server.transport.qr import QR_COST, SVG, qr_response
from freecell_server.transport.routes import About

from .rules import exports
from .rules.sight import Sight, require_moves, require_not_racing, sight
from .rules.state import Race
from .service import Rooms, is_caster

_LONG_RACE = 2500
"""Events. The replay of a shorter race is gathered whole, so it never waits for its reader."""


@asynccontextmanager
async def reading_moves(
    node: Node, request: Request, code: str, *, has_own_turns: bool = False
) -> AsyncIterator[tuple[Race, Mapping[str, str], Sight, int]]:
    """Gives the race, its names, what the reader may see, and the time. Raises a Refusal if that is nothing.

    The room stays open meanwhile, so that all its readers share one copy of it.
    """
    async with node.get(Rooms).logs.open_by_code(code) as room:
        race = await room.latest()
        if race.phase == "running" and len(race.racers) > 1:
            require_not_racing(race, await node.get(Players).reader_of(request))
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        seen = sight(race, caster=is_caster(race, key.strip() if scheme.lower() == "bearer" else None))
        require_moves(race, seen)
        short_turn = nullcontext() if has_own_turns else request.share.short_answers
        async with request.share.long_answers if race.seq > _LONG_RACE else short_turn:
            yield race, room.names, seen, room.now()


def register(node: Node, rooms: Rooms) -> None:
    sliced = node.runtime.slicer.run
    node.routes.pages |= {"r", "ghost", "overlay"}

    @node.routes.get("/api/races/{code}/qr.svg", About("A room's link as a QR code.", SVG), cost=QR_COST)
    async def qr_code(request: Request, code: str) -> Response:
        async with rooms.logs.open_by_code(code) as room:
            return qr_response(room_link(request.site, (await room.latest()).code))

    @node.routes.get(
        "/api/races/{code}/replay", About("Every action of a race, with its time.", Replay, token="optional")
    )
    @streamed(JSON)
    async def replay(request: Request, code: str) -> AsyncGenerator[bytes]:
        async with reading_moves(node, request, code) as (race, names, seen, now):
            runs = (await sliced(each) for each in exports.runs(race, seen, now))
            async for piece in json_pieces(Replay(exports.report(race, names), seen.boards, []), runs):
                yield piece

    @node.routes.get(
        "/api/races/{code}/moves.txt",
        About("Each racer's line of play, as a moves file.", "text/plain", token="optional"),
    )
    @streamed("text/plain")
    async def moves(request: Request, code: str) -> AsyncGenerator[bytes]:
        async with reading_moves(node, request, code) as view:
            for index, game in enumerate(exports.written_games(*view)):
                yield (b"\n" if index else b"") + (await sliced(game)).encode()
