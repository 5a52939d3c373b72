"""However long a move waits for its batch, it keeps the time at which it arrived."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.racing import eventually, play, solution


@asynccontextmanager
async def batch_held(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(server._node.runtime.writer, "_gather", lambda size: [])
        yield


async def send(server, room, move):
    """It returns once the move waits on the server."""

    def waiting():
        return sum(len(getattr(each, "_queue", ())) for each in server._node.runtime.writer._waiting)

    before, sent = waiting(), asyncio.create_task(play(room, [move]))
    await eventually(lambda: waiting() > before)
    return sent


async def test_two_wins_in_one_batch_keep_their_order_and_their_gap(server, club, monkeypatch):
    *line, last = solution()
    ann, bob = await club.race("Ann", "Bob")
    await asyncio.gather(play(ann, line), play(bob, line))
    async with batch_held(server, monkeypatch):
        first = await send(server, bob, last)
        await asyncio.sleep(0.1)
        second = await send(server, ann, last)
    await asyncio.gather(first, second)
    winner, loser = (await club.clients["Ann"].race(ann.code)).standings
    assert (winner.name, winner.place, loser.place) == ("Bob", 1, 2)
    assert loser.time_ms - winner.time_ms >= 90


async def test_a_win_that_arrived_in_time_counts_though_its_batch_is_late(server, club, monkeypatch):
    *line, last = solution()
    ann, _ = await club.race("Ann", "Bob", time_limit=10)
    await play(ann, line)
    clock = server._node.runtime.clock
    async with batch_held(server, monkeypatch):
        sent = await send(server, ann, last)
        moment = clock.moment
        monkeypatch.setattr(clock, "moment", lambda: moment() + 11)
        monkeypatch.setattr(server._node.runtime.outages, "is_fresh", lambda now: True)
    await sent
    assert ann.me.status == "finished"
