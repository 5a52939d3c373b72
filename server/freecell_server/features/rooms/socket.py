"""The messages that open a room, and those of `/ws/rooms/CODE`."""

from typing import get_args

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.codec import unknown_settings
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.transport.session import Session, SocketPath

from .connection import RoomConnection
from .rules import commands as cmd
from .rules.decide import check_hint
from .served_room import ServedRooms
from .service import Rooms


class RoomMessages(SocketPath[RoomConnection]):
    """Other features add theirs here."""


def register(node: Node, rooms: Rooms, served: ServedRooms) -> None:
    @node.sockets.on(msg.Create)
    async def create(session: Session, request: msg.Create) -> out.Created:
        player = session.require_player()
        rooms.allowance.spend(session.socket.address)
        created = await rooms.create(player.id, request.settings)
        return replace(
            created, id=request.id, ignored=unknown_settings(session.request_bytes, request.settings)
        )

    @node.sockets.on(msg.RaceGhost, cost=10)
    async def race_ghost(session: Session, request: msg.RaceGhost) -> out.Created:
        player = session.require_player()
        rooms.allowance.spend(session.socket.address)
        with session.guessing():
            return replace(await rooms.race_ghost(player.id, request.race, request.seat), id=request.id)

    async def enter(session: Session, code: str) -> RoomConnection:
        return RoomConnection(session, served, await rooms.logs.acquire_by_code(code))

    node.sockets.paths["rooms"] = messages = node.add(RoomMessages(enter))
    messages.on(msg.Watch, cost=2, is_large=True)(RoomConnection.watch)

    @messages.on(msg.Join, cost=2, is_large=True)
    async def join(connection: RoomConnection, request: msg.Join) -> None:
        by, race = connection.session.require_player().id, connection.log.state
        if race.host not in (None, by) and race.racer_of(by) is None:
            hosts = await node.get(Players).all_by_id([race.host or ""])
            if any(by in host.stored.blocked for host in hosts):
                raise Refusal(ErrorCode.REMOVED, "this room's host does not race with you")
        await connection.join(request)

    @messages.on(*get_args(cmd.Relayed))
    async def relay(connection: RoomConnection, request: cmd.Relayed) -> None:
        await connection.room.ask(cmd.Asked(connection.player(), request))

    @messages.on(msg.AskHint, is_slow=True)
    async def hint(connection: RoomConnection, request: msg.AskHint) -> out.Hint:
        """It counts only once there is something to tell, and once for each position."""
        by = connection.player()
        racer = check_hint(await connection.log.ask(None), by)
        game, outcome = racer.game, "solved"
        if game.board not in connection.hinted:
            solution = await rooms.solver.solve(connection.session.asker, game.board, game.rules)
            connection.hinted, outcome = {}, solution.outcome
            for move in solution.moves:
                connection.hinted[game.board] = move
                game = game.play(move)
        answer = out.Hint(request.id, racer.moves, outcome, connection.hinted.get(racer.game.board))
        if outcome != "unknown":
            await connection.log.ask(cmd.TakeHint(by, racer.game.board))
        return answer

    @messages.on(msg.AddBot, is_slow=True)
    async def add_bot(connection: RoomConnection, request: msg.AddBot) -> None:
        await rooms.add_bot(connection.log, connection.player(), request.strength, connection.session.asker)

    @messages.on(msg.Rematch, cost=2, is_slow=True)
    async def rematch(connection: RoomConnection, request: msg.Rematch) -> out.Created:
        by, present = connection.player(), await connection.room.who_is_here()
        created = await rooms.rematch(connection.log, by, present.online, connection.session.asker)
        return replace(created, id=request.id)
