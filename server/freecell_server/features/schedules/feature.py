"""Schedules: an event that is run again by itself, such as every Friday at 19:30 in Berlin."""

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.events import ScheduleInfo
from freecell_server.features.events.calendar import Calendar
from freecell_server.features.events.service import Events
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About
from freecell_server.transport.session import Session

from .opener import Opener
from .organising import Organising
from .service import Schedules


def install(node: Node) -> None:
    schedules = node.get(Events).sources["schedule"] = node.add(Schedules(node))
    organising = Organising(node, schedules)
    Opener(node, schedules)
    node.get(Calendar).planned.append(schedules.planned)
    node.routes.pages.add("schedules")

    @node.sockets.on(msg.CreateSchedule, cost=30)
    async def create(session: Session, request: msg.CreateSchedule) -> out.Created:
        by = session.require_player().id
        node.get(Rooms).allowance.spend(session.socket.address, 50)
        with session.guessing():
            return await organising.create(by, request)

    @node.sockets.on(msg.EditSchedule, msg.ChangeDate, cost=30)
    async def edit(session: Session, request: msg.EditSchedule | msg.ChangeDate) -> None:
        by = session.require_player().id
        node.get(Rooms).allowance.spend(session.socket.address)
        with session.guessing():
            await organising.edit(by, request)

    @node.routes.get(
        "/api/schedules/{code}", About("A schedule and its dates.", ScheduleInfo, token="optional"), cost=5
    )
    async def schedule(request: Request, code: str) -> ScheduleInfo:
        return await schedules.info(code, await node.get(Players).reader_of(request))


FEATURE = Feature(install)
