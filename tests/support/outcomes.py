"""A race to break something under, and what must be true of it afterwards."""

import asyncio

from freecell_client import Room
from tests.support.racing import PATIENCE_S, Club, eventually, play, solution

NAMES = ("Wren", "Rook")


async def race_under_way(club: Club) -> list[Room]:
    """Two racers, each with ten moves acknowledged."""
    rooms = await club.race(*NAMES, rivals="boards")
    for room in rooms:
        await play(room, solution()[:10])
    return rooms


async def finish_once(club: Club, rooms: list[Room], *, played: int = 10) -> None:
    """Play the race out. Each move must count once, and everyone must be given the same one result."""
    for room in rooms:
        for move in solution()[played:]:
            room.play(move)
    async with asyncio.timeout(2 * PATIENCE_S):
        standings, other = [await room.finished() for room in rooms]
    assert standings == other
    assert [(racer.place is not None, racer.moves) for racer in standings] == [(True, len(solution()))] * 2
    assert all(racer.time_ms is not None for racer in standings)
    client, code = club.clients[NAMES[0]], rooms[0].code
    replay = await client.replay(code)
    assert replay.report.standings == standings
    assert [len(run.actions) for run in replay.runs] == [len(solution())] * 2
    for name in NAMES:

        async def history(name: str = name) -> list[str]:
            return [past.race for past in (await client.player_page(name)).races]

        assert await eventually(history) == [code]
