"""Short ways to get a race going in a test."""

import asyncio
import inspect
from contextlib import AsyncExitStack
from functools import cache

from freecell_client import Client, Room, Settings
from freecell_protocol.engine import Move, Rules, deal, solve

PATIENCE_S = 20


@cache
def solution(number: int = 1, *, autoplay: bool = True) -> tuple[Move, ...]:
    return solve(deal(number), Rules(autoplay=autoplay)).moves


async def eventually(check):
    """Poll until `check()`, which may be async, gives something true, and return that."""
    pause = 0.01
    async with asyncio.timeout(PATIENCE_S):
        while True:
            result = check()
            if result := (await result if inspect.isawaitable(result) else result):
                return result
            await asyncio.sleep(pause)
            pause = min(pause * 1.25, 0.1)  # To ask often would take the CPU from what is waited for.


async def comes_to(read, expected):
    """Poll until `await read()` gives `expected`. A failure shows what it gave instead."""

    async def is_there():
        return await read() == expected

    try:
        await eventually(is_there)
    except TimeoutError:
        found = await read()
        assert found == expected, f"it came to {found}"


class Club(AsyncExitStack):
    """Players on one server, who are all disconnected on exit."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.clients: dict[str | None, Client] = {}

    async def player(self, name: str | None, *, url: str | None = None, **options) -> Client:
        """The same name is the same player. None is an anonymous spectator."""
        if name in self.clients:
            options.setdefault("token", self.clients[name].token)
        client = await self.enter_async_context(Client(url or self.url, name, **options))
        self.clients.setdefault(name, client)
        return client

    async def room(self, *names: str, **settings) -> list[Room]:
        """Seat these players in a new room on deal 1 with no countdown. The first is its host."""
        players = [await self.player(name) for name in names]
        created = await players[0].create(Settings(**{"deal": 1, "countdown": 0} | settings))
        self.caster_key = created.caster_key
        return [await player.join(created.code) for player in players]

    async def race(self, *names: str, **settings) -> list[Room]:
        """The same, and started."""
        rooms = await self.room(*names, **settings)
        await rooms[0].start()
        for room in rooms:
            await room.started()
        return rooms

    async def spectator(self, code: str, **options) -> Room:
        return await (await self.player(None)).watch(code, **options)


async def play(room: Room, moves) -> None:
    """Make the moves, and wait for the server to answer them."""
    for move in moves:
        room.play(move)
    await room.settled()
