"""Short ways to hold a trial in a test."""

from functools import cache

import pytest

from freecell_client import Refusal, TrialSettings, solve
from tests.support.racing import eventually, play

WINDOW = 3600
LIMIT_MS = 600_000


async def hold(club, invited=(), **settings):
    """Olga organises it. Gives her hold on it."""
    olga = await club.player("Olga")
    usual = {"deals": 1, "countdown": 0, "window": WINDOW, "time_limit": LIMIT_MS // 1000}
    return olga.trial((await olga.create_trial(TrialSettings(**usual | settings), invited)).code)


async def as_player(club, name, trial, **options):
    return (await club.player(name, **options)).trial(trial.code)


@cache
def line(board, rules):
    return solve(board, rules).moves


async def begin(trial, index=None):
    room = await trial.play(index)
    await room.started()
    return room


async def finish(room):
    await play(room, line(room.game.board, room.game.rules))
    await room.finished()
    return room


async def win(trial, index=None):
    return await counted(trial, await finish(await begin(trial, index)))


async def give_up(trial, index=None):
    room = await begin(trial, index)
    await room.forfeit()
    return await counted(trial, room)


async def counted(trial, room):
    await room.finished()
    assert room.code in (await trial.read()).own.standing.races
    return room


async def table(trial, **options):
    return [(row.place, row.name, row.solved) for row in (await trial.read(**options)).standings]


async def close(site, trial, seconds=WINDOW):
    await site.down_for(seconds)
    return await closed(trial)


async def closed(trial):
    async def if_closed():
        return (info := await trial.read()).phase == "closed" and info

    return await eventually(if_closed)


async def refused(request, code):
    with pytest.raises(Refusal) as refusal:
        await request
    assert refusal.value.code == code
    return str(refusal.value)
