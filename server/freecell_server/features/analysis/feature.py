"""The solver's verdicts on a race: live for spectators, and as a review."""

from collections.abc import AsyncGenerator
from functools import partial

from freecell_protocol import to_server as msg
from freecell_protocol.analysis import RaceAnalysis
from freecell_server.features.rooms.connection import RoomConnection
from freecell_server.features.rooms.routes import reading_moves
from freecell_server.features.rooms.served_room import ServedRooms
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.rooms.socket import RoomMessages
from freecell_server.node import Feature, Node
from freecell_server.transport.http import JSON, Request, json_pieces, streamed
from freecell_server.transport.routes import About

from .analyst import Analyst
from .reviews import Reviews
from .stream import AnalysisStream


def install(node: Node) -> None:
    analyst = node.add(Analyst(node.runtime, node.config.analysis_processes))
    reviews = node.add(Reviews(analyst, node.runtime.slicer))
    node.metrics.counter(
        "analysis_searches", "Positions that the analysis has searched.", lambda: analyst.searches
    )
    make = partial(AnalysisStream, analyst, node.runtime)
    node.get(ServedRooms).extensions.append(make)

    @node.get(RoomMessages).on(msg.Analyse, cost=2)
    async def analyse(connection: RoomConnection, request: msg.Analyse) -> None:
        connection.require_entered()
        connection.room.extension(make).subscribe(connection.viewer, request.seats)

    @node.routes.get(
        "/api/races/{code}/analysis",
        About("A race's splits, lead changes and losing moves.", RaceAnalysis, token="optional"),
    )
    @streamed(JSON)
    async def review(request: Request, code: str) -> AsyncGenerator[bytes]:
        pay = partial(node.get(Rooms).solver.allowance.spend, request.address)
        # A short one mostly waits for the solver, which has turns of its own.
        async with reading_moves(node, request, code, has_own_turns=True) as view:
            async for piece in json_pieces(*await reviews.read(*view, pay)):
                yield piece


FEATURE = Feature(install)
