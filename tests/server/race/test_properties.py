"""Random commands, in any order, by anyone."""

import contextlib
from functools import reduce
from random import Random

import msgspec
import pytest

from freecell_client.sdk.mirror import Mirror
from freecell_protocol import to_client
from freecell_protocol import to_server as msg
from freecell_protocol.codec import decode_to_client, encode
from freecell_protocol.engine import legal_moves
from freecell_protocol.errors import Refusal
from freecell_server.features.rooms.rules import bots, views
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules.sight import sight
from freecell_server.features.rooms.rules.standings import places
from tests.server.race.table import MACHINE, Table
from tests.support.racing import solution

PLAYERS = ["wren", "rook", "lark", "host"]


def random_race(seed):
    random = Random(seed)
    table = Table(
        *PLAYERS[:2],
        hints=True,
        time_limit=200,
        rivals=random.choice(["progress", "boards"]),
        spectator_delay=random.choice([0, 30, None]),
    )
    for _ in range(300):
        who, seat = random.choice(PLAYERS), random.randrange(5)
        entrant = table.race.racer_of(who)
        table.now += random.choice([0, 5, 1500])
        with contextlib.suppress(Refusal):
            if entrant and table.race.started and random.random() < 0.9:
                actions = [*legal_moves(entrant.game.board), "undo", "restart", "complete"]
                table.play(
                    who, ["restart", *solution()] if random.random() < 0.01 else [random.choice(actions)]
                )
                continue
            script = bots.script(solution(), "hard", random)
            common = [
                cmd.Join(who),
                cmd.Asked(who, msg.Ready()),
                cmd.Asked(who, msg.Start()),
                cmd.TakeHint(who, table.race.opening.board),
            ]
            rare = [
                cmd.Asked(who, msg.Leave()),
                cmd.Asked(who, msg.Forfeit()),
                cmd.Asked(who, msg.Remove(seat)),
                cmd.Asked(who, msg.Disqualify(seat)),
            ]
            rare += [
                cmd.SeatBot(who, "hard", script),
                cmd.Asked(who, msg.Ready(ready=False)),
                cmd.Asked(who, msg.Cancel()),
            ]
            table.ask(random.choice(rare if random.random() < 0.15 else common))
    table.wait(10**7)
    return table


@pytest.mark.parametrize("seed", range(30))
def test_a_race_ends_and_its_stored_log_folds_to_the_same_state(seed):
    table = random_race(seed)
    first, *rest = MACHINE.decode(msgspec.msgpack.encode(table.events))
    assert table.race.is_over
    assert reduce(MACHINE.evolve, rest, MACHINE.begin(first)) == table.race
    assert [event.at for event in table.events] == sorted(event.at for event in table.events)


def over_the_wire(message):
    return decode_to_client(encode(message))


@pytest.mark.parametrize("seed", range(12))
def test_diffs_keep_a_mirror_equal_to_a_snapshot_and_show_a_racer_no_rival_cards(seed):
    first, *events = random_race(seed).events
    race = MACHINE.begin(first)
    seen = sight(race, "wren")
    mirror = Mirror(views.snapshot(race, {}, seen, {}))
    for event in events:
        race = MACHINE.evolve(race, event)
        wren = race.racer_of("wren")
        blind = wren is not None and wren.status == "racing" and race.settings.rivals == "progress"
        if (diff := views.diff(race, {}, event)) is not None:
            mirror.apply(diff := over_the_wire(views.censor(diff, seen)))
            if blind and isinstance(diff, to_client.Moved) and diff.seat != wren.seat:
                assert (diff.steps, diff.restart) == (b"", False)
        fresh = Mirror(views.snapshot(race, {}, sight(race, "wren"), {}))
        if isinstance(event, views.SNAPSHOT_EVENTS) or sight(race, "wren") != seen:
            mirror, seen = (
                Mirror(over_the_wire(views.snapshot(race, {}, sight(race, "wren"), {}))),
                sight(race, "wren"),
            )
        assert (mirror.room, mirror.boards) == (fresh.room, fresh.boards)
        assert progress(mirror) == progress(fresh)
        order = [places(race)[racer.seat] for racer in mirror.standings]
        assert order == sorted(order)
        assert not blind or set(mirror.boards) == {wren.seat}
        assert race.started or (mirror.boards, mirror.room.deal) == ({}, None)


def progress(mirror):
    return {
        seat: (r.status, r.ready, r.moves, r.cards_home, r.hints, r.home_ms, r.merit)
        for seat, r in mirror.racers.items()
    }
