"""Bots that race over the wire, as any client does."""

import asyncio
import contextlib
import math
import secrets
from collections.abc import Awaitable, Iterable, Sequence
from functools import lru_cache

from freecell_protocol.engine import Board, Move, Rules, legal_moves, solve
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Settings

from .sdk.client import Client
from .sdk.keyring import new_token
from .sdk.room import Room

_BIRDS = ("Heron", "Magpie", "Kestrel", "Puffin", "Wren", "Osprey", "Curlew", "Plover")
PATIENCE = 120
"""Seconds for which a bot waits for a server that it has lost."""
LONGEST_LINE = 200
"""The moves that a bot may need for a deal."""
_LONGEST_RACE = 86_400


def new_bots(url: str | Sequence[str], count: int, invitation: str | None = None) -> list[Client]:
    """Clients with names that no earlier run has used, spread evenly over the addresses."""
    run = secrets.token_hex(4)
    names = (f"{_BIRDS[n % len(_BIRDS)]}{n // len(_BIRDS) or ''} {run}" for n in range(count))
    urls = [url] if isinstance(url, str) else list(url)
    turns = (urls[n % len(urls) :] + urls[: n % len(urls)] for n in range(count))
    return [
        Client(
            turn, name, token=new_token(), bot=True, patience=PATIENCE, spread=False, invitation=invitation
        )
        for name, turn in zip(names, turns, strict=True)
    ]


def time_needed(pace: float) -> int:
    """A time limit in seconds that lets a bot finish at this pace."""
    return min(_LONGEST_RACE, max(Settings().time_limit, math.ceil(pace * LONGEST_LINE)))


async def together(work: Iterable[Awaitable[object]]) -> None:
    """Wait for all, and on the first failure stop the others and raise it."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@lru_cache(maxsize=256)
def _line(board: Board, rules: Rules) -> Sequence[Move]:
    return solve(board, rules).moves


async def race(room: Room, pace: float, thinking: asyncio.Lock) -> None:
    """Get ready, play the solver's line at `pace` seconds a move, and stay to the end.

    A bot that finds no win forfeits. Bots that share `thinking` solve their deal once between them.
    """
    await room.ready()
    await room.started()
    while _is_racing(room):
        game = room.game
        async with thinking:
            moves = await asyncio.to_thread(_line, game.board, game.rules)
        if moves:
            await _play(room, moves, pace)
            await room.settled()
        if room.game.board == game.board and _is_racing(room):
            await _give_up(room)
    await room.finished()


async def _play(room: Room, moves: Sequence[Move], pace: float) -> None:
    expected = room.game
    for move in moves:
        if pace:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pace):
                    await room.until(lambda: not _is_racing(room))
        if not _is_racing(room) or room.game.board != expected.board:
            return
        room.play(move)
        expected = room.game


async def _give_up(room: Room) -> None:
    if room.info.fixture is not None and room.me is not None and not room.me.moves:
        # In a tournament, whoever makes no move is a no-show.
        room.play(next(iter(legal_moves(room.game.board, room.game.rules.supermove))))
    try:
        await room.forfeit()
    except Refusal as refusal:
        if refusal.code != ErrorCode.WRONG_PHASE:  # The race ended first.
            raise


def _is_racing(room: Room) -> bool:
    return room.me is not None and room.me.status == "racing"
