"""What a feature can register. The one here is a new kind of event, and no shared file knows of it."""

import asyncio
from collections import defaultdict

import msgspec
import pytest
from msgspec.structs import replace

from freecell_client import Refusal
from freecell_protocol.rooms import Settings
from freecell_server import app, serve
from freecell_server.cli.commands import run_on
from freecell_server.features.players.service import Players
from freecell_server.features.results.entries import Result
from freecell_server.features.results.folds import Fold, Folds
from freecell_server.features.rooms.parents import Parents
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature
from freecell_server.store import Commit, Put
from tests.support.racing import Club, eventually, play, solution
from tests.support.raw import http


class Ladder:
    """A challenge is a duel for two chosen players, whose moves stay hidden until it ends."""

    def __init__(self, node):
        self.heard = defaultdict(list)
        self._node = node
        node.get(Parents).by_kind["ladder"] = self
        node.routes.get("/api/ladders/{code}")(self._read)

    async def challenge(self, ladder, code, names):
        rooms, players = (
            self._node.get(Rooms),
            [await self._node.get(Players).by_name(name) for name in names],
        )
        policy = ev.Policy(None, ev.Parent("ladder", ladder), "reserved", has_roll_call=True, is_duel=True)
        opened = rooms.opening(code, None, Settings(deal=1, countdown=0))
        seats = [ev.Joined(opened.at, seat, player.id, False, "") for seat, player in enumerate(players)]
        await rooms.logs.create(code, replace(opened, policy=policy, roll_call_at=opened.at + 60_000), *seats)

    async def room_began(self, parent, room):
        self.heard[parent].append("began")
        return {}

    async def room_ended(self, parent, room):
        self.heard[parent].append([each.place for each in room.state.racers.values()])
        return {}

    async def _read(self, request, code):
        return self.heard[code]


class Tally(Fold):
    """The races so far, in order."""

    name = "tally"

    def keys_read(self, result):
        return ["tally"]

    keys_written = keys_read

    async def apply(self, batch, position, entry):
        if isinstance(entry, Result):
            batch.put("tally", [*(await batch.get("tally", list) or []), entry.race])


def add_feature(monkeypatch, install):
    monkeypatch.setattr(
        "freecell_server.server.FEATURES", [*app.FEATURES[:-1], Feature(install), app.FEATURES[-1]]
    )


async def test_a_new_parent_opens_rooms_under_its_own_policy_and_hears_how_they_end(config, monkeypatch):
    add_feature(monkeypatch, lambda node: node.add(Ladder(node)))
    async with serve(config) as server, Club(server.url) as club:
        clients = [await club.player(name) for name in ("Wren", "Rook", "Lark")]
        await server._node.get(Ladder).challenge("spring", "BBBBBB", ["Wren", "Rook"])
        wren, rook = [await client.join("BBBBBB") for client in clients[:2]]
        with pytest.raises(Refusal, match="reserved"):
            await clients[2].join("BBBBBB")
        for room in wren, rook:
            await room.ready()
        await wren.started()
        assert (await club.spectator("BBBBBB")).boards == {}
        await play(rook, solution())

        async def is_told():
            heard = msgspec.json.decode((await http(server.url, "/api/ladders/spring"))[2])
            return "began" in heard and [2, 1] in heard

        await eventually(is_told)


async def finish_a_race(club):
    [wren] = await club.race("Wren")
    await wren.forfeit()
    return wren.code


async def tally(server):
    [found] = await server._node.runtime.store.get(["tally"])
    return found and msgspec.msgpack.decode(found.value)


async def test_a_new_fold_catches_up_from_the_start_while_the_others_go_on(config, monkeypatch):
    async with serve(config) as server, Club(server.url) as club:
        codes = [await finish_a_race(club) for _ in range(3)]
        await server._node.get(Folds).run()
        # The cursor as stored format 1 has it.
        old = Put("results:cursor", msgspec.msgpack.encode({"folded": 3, "cleared": None}))
        await server._node.runtime.writer.commit(Commit([old]))
        clients = club.clients
    monkeypatch.setattr("freecell_server.features.results.folds._MOST_ENTRIES", 1)
    add_feature(monkeypatch, lambda node: node.get(Folds).registered.append(Tally()))
    async with serve(config) as server, Club(server.url) as club:
        club.clients = dict(clients)

        async def has_caught_up():
            return await tally(server) == codes

        await eventually(has_caught_up)
        codes.append(await finish_a_race(club))
        await eventually(has_caught_up)
        assert (await (await club.player(None)).player_page("Wren")).total == 4
        await run_on(server._node, ["rebuild"])
        assert await has_caught_up()


async def test_a_fold_that_is_far_behind_does_not_hold_up_a_new_result(server, club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.results.folds._MOST_ENTRIES", 1)
    folds, order = server._node.get(Folds), []
    for _ in range(6):
        await finish_a_race(club)
    await folds.run()

    class Noting(Tally):
        async def apply(self, batch, position, entry):
            order.append((self.name, position))

    level, behind = Noting(), Noting()
    level.name = "ratings"  # It shares that cursor, so it is given what the released folds are.
    server._node.runtime.due._handlers["results"] = lambda _: asyncio.sleep(0)
    await finish_a_race(club)
    folds.registered += [level, behind]
    await folds.run()
    assert order.index(("ratings", 7)) < order.index(("tally", 6))


async def test_a_feature_cannot_take_over_the_job_of_another(server):
    with pytest.raises(ValueError, match="two features have a job called results"):
        server._node.runtime.due.handle("results", asyncio.sleep)
