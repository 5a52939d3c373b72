"""What is coming up, each event's calendar file and links, and a player's events."""

from functools import partial

from msgspec.structs import replace
from starlette.responses import Response

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import EventLinks, EventPage, PlayerEvents
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import PAGED, About

from . import index
from .calendar import Calendar
from .finals import Finals
from .service import Events

_ICS = "text/calendar"
_CALENDAR_COST = 100


def register(node: Node, events: Events, finals: Finals, calendar: Calendar) -> None:
    get, players, store = node.routes.get, node.get(Players), node.runtime.store
    node.routes.pages.add("events")

    @get(
        "/api/events",
        About("Listed events that are on or to come, the soonest first.", EventPage, PAGED),
        cost=5,
    )
    async def upcoming(request: Request) -> EventPage:
        (offset, limit), now = request.page(), node.runtime.clock.wall()
        coming = [
            each
            for each in await calendar.entries()
            if each.phase == "running" or (each.phase == "upcoming" and (each.starts_at or 0) >= now)
        ]
        return EventPage(total=len(coming), events=coming[offset : offset + limit])

    @get(
        "/api/calendar.ics",
        About("The listed events, as a calendar to subscribe to.", _ICS),
        cost=_CALENDAR_COST,
    )
    async def whole_calendar(request: Request) -> Response:
        return Response(await calendar.file(await calendar.entries(), request.site), media_type=_ICS)

    @get("/api/players/{name}/events", About("A player's events and titles.", PlayerEvents, PAGED))
    async def placed(request: Request, name: str) -> PlayerEvents:
        return await finals.of_player((await players.by_name(name)).id, *request.page())

    @get("/api/me/organised", About("Your schedules and seasons.", EventPage, token="needed"), cost=5)
    async def organised(request: Request) -> EventPage:
        own = await index.organised_by(store, (await players.reader(request)).id)
        return EventPage(total=len(own), events=own)

    async def one_calendar(kind: str, request: Request, code: str) -> Response:
        if (summary := (await events.kinds[kind].read(code)).summary).starts_at is None:
            raise Refusal(ErrorCode.WRONG_PHASE, "this tournament has no set start to put in a calendar")
        download = {"Content-Disposition": f'attachment; filename="{summary.code}.ics"'}
        return Response(await calendar.file([summary], request.site), media_type=_ICS, headers=download)

    async def links(kind: str, request: Request, code: str) -> EventLinks:
        summary, organisers, source, whole = await events.kinds[kind].read(code)
        schedule = summary.schedule or await index.repeat_of(store, whole or summary.reference)
        references = [f"schedule:{schedule}"] * bool(schedule)
        for each in filter(None, [summary.reference, whole]):
            references += await index.followers(store, each)
        is_organiser = await players.reader_of(request) in organisers
        found = await index.summaries(store, [*dict.fromkeys(filter(None, [source, *references]))])
        shown = [each for each in found if (each.public or is_organiser) and each.phase != "cancelled"]
        return EventLinks(
            event=replace(summary, schedule=schedule) if is_organiser else summary,
            source=next((each for each in shown if each.reference == source), None),
            links=[each for each in shown if each.reference in references],
        )

    for kind in events.kinds:
        about = About(
            f"A {kind}'s schedule, seasons, and earlier and later stages.", EventLinks, token="optional"
        )
        get(f"/api/{kind}s/{{code}}/links", about, cost=5)(partial(links, kind))
        about = About(f"A {kind} as a calendar file.", _ICS)
        get(f"/api/{kind}s/{{code}}/calendar.ics", about, cost=5)(partial(one_calendar, kind))
