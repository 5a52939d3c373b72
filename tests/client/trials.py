"""Short ways to play and close a trial in a test."""

from freecell_client import Client, solve
from tests.support.racing import eventually, play


def winning_line(room):
    return solve(room.game.board, room.game.rules).moves


async def take_try(client, code, index=None, *, win=True) -> str:
    """Win a try or give it up, wait until it has been counted, and give its race."""
    trial = client.trial(code)
    async with await trial.play(index) as room:
        await room.started()
        await (play(room, winning_line(room)) if win else room.forfeit())
        await room.finished()
    assert room.code in (await trial.read()).own.standing.races
    return room.code


async def pass_the_close(site, code) -> None:
    trial = Client(site.url).trial(code)
    await site.down_until_ms((await trial.read()).closes_at + 1000)

    async def has_closed():
        return (await trial.read()).phase == "closed"

    await eventually(has_closed)
