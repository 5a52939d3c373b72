"""A small club's evening, with one of each thing that a store holds."""

import asyncio
from typing import NamedTuple

from freecell_client import Room, TournamentSettings, solve
from tests.support.racing import Club, eventually, play, solution

TOKENS = {name: f"test-token-of-{name}-which-opens-nothing-real" for name in ("Wren", "Rook", "Lark")}


class Evening(NamedTuple):
    finished: str
    running: str
    """Wren has made twelve moves in it, and Rook five."""
    tournament: str
    """Lark has beaten Rook, and the final against Wren is yet to begin."""


async def sign_in(club: Club) -> None:
    for name, token in TOKENS.items():
        await club.player(name, token=token)


async def play_game(club: Club, tournament: str, winner: str, loser: str) -> Room:
    rooms = []
    for name in (winner, loser):
        entry = await club.clients[name].follow(tournament)
        await entry.until(lambda entry=entry: entry.me.race)
        rooms.append(await club.clients[name].join(entry.me.race))
        await rooms[-1].ready()
    room = rooms[0]
    await room.started()
    await play(room, (await asyncio.to_thread(solve, room.game.board, room.game.rules)).moves)
    await room.finished()
    return room


async def hold_evening(club: Club, *, time_limit: int = 900) -> Evening:
    """`time_limit` is that of the race that is left running."""
    await sign_in(club)
    wren, rook = await club.race("Wren", "Rook")
    await play(wren, solution())
    await play(rook, solution()[:7])
    await rook.forfeit()
    await wren.finished()

    running = await club.race("Wren", "Rook", time_limit=time_limit)
    for room, moves in zip(running, (12, 5), strict=True):
        await play(room, solution()[:moves])
    await running[1].say("good luck")

    settings = TournamentSettings(name="Club night", countdown=0)
    code = (await club.clients["Wren"].create_tournament(settings)).code
    entries = [await client.follow(code) for client in club.clients.values()]
    for entry in entries:
        await entry.enter()
    await entries[0].start()
    await play_game(club, code, "Lark", "Rook")
    await entries[0].until(lambda: entries[0].me.race)

    async def folded() -> bool:
        return (await club.clients["Rook"].player_page("Rook")).total == 2

    await eventually(folded)
    return Evening(wren.code, running[0].code, code)
