"""`freecell-race bots`."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import AsyncExitStack, nullcontext
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.live import Live

from freecell_protocol.engine import MAX_DEAL
from freecell_protocol.errors import Refusal
from freecell_protocol.links import room_link
from freecell_protocol.rooms import Settings

from .. import bots as racing
from ..links import RoomLink, read_link
from ..sdk.address import DEFAULT_URL
from ..sdk.room import Room
from . import scoreboard
from .arguments import Invitation, read
from .online import AsJson, Urls, run
from .output import fail, print_error, print_json


def bots(
    url: Urls = None,
    room: Annotated[
        str | None, typer.Option(metavar="CODE", help="Join the room of this code or link.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=1024, help="How many bots.")] = 4,
    deal: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_DEAL, help="The new room's deal; drawn if not given."),
    ] = None,
    pace: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Time for each move; 0 is flat out.")
    ] = 0.25,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Race bots on a server, in a new room unless one is named."""
    if math.isnan(pace):
        fail("--pace must be a number of seconds", 2)
    if room is not None and deal is not None:
        fail("--deal is for a new room; the one that --room names already has its deal", 2)
    urls = url or [DEFAULT_URL]
    if room is not None and "/" in room:
        if not isinstance(link := read(read_link, room), RoomLink):
            fail("that is not a room's code or link: a code is like K7QX4M, and a link ends in /r/K7QX4M", 2)
        room = link.code
        if link.url is not None and link.url not in urls:
            urls = [link.url]
    if not run(
        race_bots(urls, code=room, deal=deal, paces=[pace] * count, as_json=as_json, invitation=invitation)
    ):
        fail("the race was cancelled")


async def race_bots(
    url: str | Sequence[str],
    *,
    code: str | None,
    deal: int | None,
    paces: Sequence[float],
    as_json: bool = False,
    invitation: str | None = None,
) -> bool:
    """Race a bot at each pace, show the race as it goes, and say whether it ran to its end."""
    count = len(paces)
    console = Console(highlight=False)
    async with AsyncExitStack() as stack:
        clients = racing.new_bots(url, count, invitation)
        for client in clients:
            stack.push_async_callback(client.close)
        if code is None:
            time_limit = racing.time_needed(max(paces))
            settings = Settings(deal=deal, size=count, min_racers=count, countdown=0, time_limit=time_limit)
            created = await clients[0].create(settings)
            if created.warning:
                print_error(created.warning)
            _announce(clients[0].url, created.code, as_json)
            first = await clients[0].join(created.code)
        else:
            first = await clients[0].join(code)
            _announce(clients[0].url, first.code, as_json)
        rooms = [first]
        try:
            for client in clients[1:]:
                rooms.append(await client.join(first.code))
        except Refusal:
            # Seats that nobody will play must not hold up the room.
            await asyncio.gather(*(room.leave() for room in rooms), return_exceptions=True)
            raise
        thinking = asyncio.Lock()
        with nullcontext() if as_json or not console.is_terminal else _live_bars(first, console):
            await racing.together(
                racing.race(room, pace, thinking) for room, pace in zip(rooms, paces, strict=True)
            )
        if as_json:
            print_json(msgspec.to_builtins(first.report))
        else:
            console.print(f"\nDeal {first.info.deal}" if console.is_terminal else f"Deal {first.info.deal}")
            if first.info.interrupted:
                console.print("The server was out for part of this race.")
            console.print(scoreboard.podium(first.standings))
        return first.phase == "finished"


def _announce(url: str, code: str, as_json: bool) -> None:
    if as_json:
        print_json({"race": code})
    else:
        print(f"Race {code}: watch it at {room_link(url, code)}\n", flush=True)


def _live_bars(room: Room, console: Console) -> Live:
    # Drawn from another thread, so it reads a copy.
    return Live(console=console, get_renderable=lambda: scoreboard.progress(list(room.racers.values())))
