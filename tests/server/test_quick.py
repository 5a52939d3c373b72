"""The quick-race queue."""

import asyncio

import pytest

from freecell_client import Refusal
from freecell_protocol.errors import ErrorCode
from freecell_protocol.rooms import Ghost
from freecell_server import serve
from freecell_server.features.matchmaking import rules, service
from freecell_server.features.matchmaking.rules import Waiting, groups
from freecell_server.features.results.folds import Folds
from freecell_server.runtime.cached_log import CachedLog
from freecell_server.runtime.writer import unavailable
from tests.support.racing import Club, play, solution


@pytest.fixture
def no_gathering(monkeypatch):
    monkeypatch.setattr(rules, "_GATHER_MS", 0)


def grouped(now, *waiting):
    return [sorted(each.player for each in group) for group in groups(waiting, now, 4)]


def test_the_search_widens_with_time():
    pair = Waiting(0, "a", 1500, False), Waiting(1000, "b", 2000, False)
    assert grouped(9_999, *pair) == []
    assert grouped(10_000, *pair) == [["a", "b"]]


def test_a_full_group_goes_at_once_with_the_nearest_and_a_pair_waits_for_more():
    ratings = {"a": 1500, "b": 1590, "c": 1510, "d": 1480, "e": 1450, "f": 1600}
    waiting = [Waiting(n, player, rating, False) for n, (player, rating) in enumerate(ratings.items())]
    assert grouped(10, *waiting) == [["a", "c", "d", "e"]]
    assert grouped(2001, *waiting) == [["a", "c", "d", "e"], ["b", "f"]]


def test_programs_meet_only_programs():
    waiting = Waiting(0, "a", 1500, False), Waiting(0, "b", 1500, True), Waiting(0, "c", 1500, True)
    assert grouped(60_000, *waiting) == [["b", "c"]]


@pytest.mark.usefixtures("no_gathering")
async def test_two_who_wait_get_one_rated_room_with_no_host(club):
    players = [await club.player(name) for name in ("Wren", "Rook", "Finch")]
    wren, rook = await asyncio.gather(*(player.quick_race() for player in players[:2]))
    info = wren.info
    assert (rook.code, info.phase, info.quick, info.host, info.unrated) == (
        wren.code,
        "countdown",
        True,
        None,
        None,
    )
    with pytest.raises(Refusal, match="quick race are taken"):
        await players[2].join(wren.code)
    with pytest.raises(Refusal, match="the race is starting"):
        await rook.leave()


@pytest.mark.usefixtures("no_gathering")
@pytest.mark.parametrize("store_options", ["redis"], indirect=True)
async def test_a_crowd_on_two_nodes_is_seated_once_each(club, config):
    async with serve(config) as other, Club(other.url) as there:
        players = [await (club, there)[n % 2].player(f"Player {n}") for n in range(13)]
        queues = await asyncio.gather(*(player.queue() for player in players))
        waits = [asyncio.create_task(queue.matched()) for queue in queues]
        while sum(not wait.done() for wait in waits) > 1:
            await asyncio.wait([wait for wait in waits if not wait.done()], return_when="FIRST_COMPLETED")
        listed = [await players[0].race(code) for code in {queue.code for queue in queues} - {None}]
        seats = [(racer.name, race.race) for race in listed for racer in race.standings]
        await asyncio.gather(
            *(wait for wait, player in zip(waits, players, strict=True) if player.player.name in dict(seats))
        )
        told = [
            (player.player.name, queue.code)
            for player, queue in zip(players, queues, strict=True)
            if queue.code
        ]
        assert sorted(seats) == sorted(told)
        for wait in waits:
            wait.cancel()


@pytest.mark.config(quick_offer_seconds=0)
async def test_someone_alone_is_offered_a_bot_and_another_players_ghost_of_a_drawn_deal(
    club, server, monkeypatch
):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)
    [wren] = await club.race("Wren", deal=None)
    await play(wren, solution())
    [practice] = await club.race("Wren", deal=1)
    await play(practice, solution())
    await server._node.get(Folds).run()
    async with await club.clients["Wren"].queue() as queue:
        await queue.until(lambda: queue.offer)
        assert (queue.waiting, queue.offer.bot, queue.offer.ghost) == (1, "medium", None)
    queue = await (await club.player("Rook")).queue()
    await queue.until(lambda: queue.offer and queue.waiting == 1)
    offered = queue.offer.ghost
    assert (offered.name, offered.ghost, offered.time_ms) == ("Wren", Ghost(wren.code, 0), wren.me.time_ms)


@pytest.mark.usefixtures("no_gathering")
async def test_asking_again_while_the_room_cannot_be_read_keeps_the_room(club, monkeypatch):
    wren, rook = await club.player("Wren"), await club.player("Rook")
    queues = await wren.queue(), await rook.queue()
    code, _ = await asyncio.gather(*(queue.matched() for queue in queues))

    async def refuse(*_):
        raise unavailable()

    with monkeypatch.context() as outage:
        outage.setattr(CachedLog, "ask", refuse)
        with pytest.raises(Refusal) as refused:
            await wren.queue()
    assert refused.value.code == ErrorCode.UNAVAILABLE
    assert await (await wren.queue()).matched() == code


@pytest.mark.usefixtures("no_gathering")
async def test_a_reconnect_keeps_the_wait_and_the_room(club):
    wren, rook = await club.player("Wren"), await club.player("Rook")
    async with await wren.queue() as first:
        await first.until(lambda: first.since)
    second = await wren.queue()
    await second.until(lambda: second.since)
    assert second.since == first.since
    code = await (await rook.queue()).matched()
    assert await second.matched() == await (await wren.queue()).matched() == code


@pytest.mark.usefixtures("no_gathering")
async def test_whoever_is_stood_up_goes_back_to_the_queue(club, monkeypatch):
    wren, absent, rook = [await club.player(name) for name in ("Wren", "Finch", "Rook")]
    with monkeypatch.context() as hurried:
        hurried.setattr(service, "_ROLL_CALL_MS", 300)
        racing = asyncio.create_task(wren.quick_race())
        first = await club.spectator(await (await absent.queue()).matched())
    await first.finished()
    assert (first.phase, first.info.end_reason) == ("cancelled", "no_show")
    assert (await rook.quick_race()).code == (await racing).code != first.code


async def test_the_queue_needs_a_name(club):
    with pytest.raises(Refusal, match="needs a player"):
        await (await club.player(None)).queue()
