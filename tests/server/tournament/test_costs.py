"""What a tournament can cost in bytes sent, memory, stored bytes and due jobs."""

import tracemalloc
from itertools import accumulate
from random import Random

import msgspec
import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.codec import encode
from freecell_protocol.errors import Refusal
from freecell_protocol.tournament_diffs import compacted, tournament_patch
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import entries
from freecell_server.features.tournaments.rules.views import describe
from freecell_server.steps import at_once
from freecell_server.store import Commit, Expire, Schedule
from tests.server.tournament.hall import MACHINE, ORGANISER, Hall, LargeSwiss, player


@pytest.fixture(scope="module")
def swiss():
    hall = LargeSwiss()
    for number in range(6):
        hall.play_round(Random(number))
    return hall


def test_a_round_of_a_large_swiss_costs_a_follower_under_half_a_megabyte(swiss):
    """Each result is sent by itself, and so is each countdown, which costs the same for every room."""
    state, shown, sizes = swiss.t, compacted(swiss.view), []

    def send():
        nonlocal state, shown
        before, shown = shown, compacted(at_once(describe(swiss.t, swiss.names, (state, shown))))
        state = swiss.t
        sizes.append(len(encode(tournament_patch(before, shown))))

    races = [game.race for game in swiss.live.values()]
    for news in cmd.RoomIsOpen, cmd.RoomHasBegun:
        swiss.command(news(races[-1]))
        send()
        sizes[-1] *= len(races)
        for race in races:
            swiss.command(news(race))
        state, shown = swiss.t, compacted(swiss.view)
    swiss.play_round(Random(0), send)
    assert (swiss.t.rounds_drawn, len(sizes)) == (8, 130)
    assert sum(sizes) < 500_000, sum(sizes)


def test_an_event_does_not_copy_every_match(swiss):
    first, *events = swiss.events
    *_, state = accumulate(events[:-200], MACHINE.evolve, initial=MACHINE.begin(first))
    tracemalloc.start()
    states = list(accumulate(events[-200:], MACHINE.evolve, initial=state))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held / len(states) < 4000


def writes_for(hall, *requests):
    commit, done = Commit(), len(hall.events)
    for request in requests:
        hall.ask(request)
    for event in hall.events[done:]:
        MACHINE.add_effects(commit, event, hall.t)
    return commit.writes


def test_any_number_of_pauses_makes_one_job():
    writes = writes_for(Hall(32), *[msg.Pause(), msg.Pause(paused=False)] * 10)
    assert {write.job for write in writes if isinstance(write, Schedule)} == {"pause:CUP"}


@pytest.mark.parametrize("started", [False, True])
def test_a_cancelled_tournament_expires_unless_it_had_started(started):
    writes = writes_for(Hall(2, start=started), msg.Cancel())
    assert [write.key for write in writes if isinstance(write, Expire)] == ["tournament:CUP"] * (not started)


def until_refused(hall, by, *requests):
    with pytest.raises(Refusal) as refusal:  # noqa: PT012
        for request in requests * 2000:
            hall.ask(request, by)
    assert refusal.value.code == "limit"
    return len(msgspec.msgpack.encode(hall.events))


def test_one_player_cannot_use_up_the_entries():
    hall = Hall(0, start=False)
    assert until_refused(hall, player(0), msg.Enter(), msg.Withdraw()) < 2000
    assert hall.ask(msg.Enter(), by=player(1))


def test_switching_names_cannot_grow_the_log_without_end():
    hall = Hall(0, start=False)
    hall.ask(msg.AddEntrants(("Wren", "Rook")))
    assert until_refused(hall, player(0), *(msg.Enter(each.key) for each in entries.claims(hall.t))) < 100_000


def test_an_organiser_cannot_grow_the_log_without_end():
    hall = Hall(2, start=False)
    assert until_refused(hall, ORGANISER, msg.Drop(0), msg.Reinstate(0, ())) < 200_000
    assert hall.ask(msg.Cancel())
