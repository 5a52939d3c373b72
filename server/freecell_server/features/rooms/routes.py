"""A race's moves and its link, over HTTP. A reader is shown no more than a spectator may see."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import nullcontext
from typing import TypeAlias
from urllib.parse import unquote

from starlette.responses import Response

from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.links import room_link
from freecell_protocol.reports import Replay
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.transport.http import JSON, Request, json_pieces, streamed
from freecell_server.transport.qr import QR_COST, qr_response

from .rules import exports
from .rules.sight import Sight, require_moves, require_not_racing, sight
from .rules.state import Race
from .service import Rooms, is_caster

_LONG_RACE = 2500
"""Events. The replay of a shorter race is gathered whole, so it never waits for its reader."""

_Write: TypeAlias = Callable[[Race, Mapping[str, str], Sight, int], AsyncIterator[bytes]]
"""Gives the pieces of an answer, from a race, its names, what the reader may see, and the time."""


class Exports:
    def __init__(self, node: Node, rooms: Rooms) -> None:
        self.rooms = rooms
        self._players = node.get(Players)

    async def pieces(
        self, request: Request, code: str, write: _Write, *, has_own_turns: bool = False
    ) -> AsyncGenerator[bytes]:
        """The room stays open meanwhile, so that all its readers share one copy of it."""
        async with self.rooms.logs.open_by_code(code) as room:
            race = await room.latest()
            seen, is_long = await self._sight(request, race), race.seq > _LONG_RACE
            turn = request.share.long_answers if is_long else request.share.short_answers
            async with nullcontext() if has_own_turns and not is_long else turn:
                async for piece in write(race, room.names, seen, room.now()):
                    yield piece
                    await request.share.spend(0)

    async def _sight(self, request: Request, race: Race) -> Sight:
        """Raises a Refusal if the reader may see no moves."""
        if race.phase == "running" and len(race.racers) > 1 and (token := request.headers.get(TOKEN_HEADER)):
            reader = await self._players.by_token(unquote(token))
            require_not_racing(race, None if reader is None else reader.id)
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        seen = sight(race, caster=is_caster(race, key.strip() if scheme.lower() == "bearer" else None))
        require_moves(race, seen)
        return seen


def register(node: Node, exported: Exports) -> None:
    sliced = node.runtime.slicer.run
    node.routes.pages |= {"r", "ghost", "overlay"}

    @node.routes.get("/api/races/{code}/qr.svg", cost=QR_COST)
    async def qr_code(request: Request, code: str) -> Response:
        async with exported.rooms.logs.open_by_code(code) as room:
            return qr_response(room_link(request.site, (await room.latest()).code))

    @node.routes.get("/api/races/{code}/replay")
    async def replay(request: Request, code: str) -> Response:
        async def write(race: Race, names: Mapping[str, str], seen: Sight, now: int) -> AsyncIterator[bytes]:
            runs = (await sliced(each) for each in exports.runs(race, seen, now))
            async for piece in json_pieces(Replay(exports.report(race, names), seen.boards, []), runs):
                yield piece

        return await streamed(exported.pieces(request, code, write), JSON)

    @node.routes.get("/api/races/{code}/moves.txt")
    async def moves(request: Request, code: str) -> Response:
        async def write(race: Race, names: Mapping[str, str], seen: Sight, now: int) -> AsyncIterator[bytes]:
            for index, game in enumerate(exports.written_games(race, names, seen, now)):
                yield (b"\n" if index else b"") + (await sliced(game)).encode()

        return await streamed(exported.pieces(request, code, write), "text/plain")
