"""The rules of a tournament's rooms."""

import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Move
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules.deadlines import ends_at
from freecell_server.features.rooms.rules.events import Fixture, Reserved
from freecell_server.features.rooms.rules.roll_call import places_of_those_who_showed
from tests.server.race.table import Table
from tests.support.racing import solution

TO_CELL = Move(0, 8)


def booked(*players, ready=None, **settings):
    seats = tuple(Reserved(player, None, False) for player in players)
    fixture = Fixture("CUP", "Cup", "W1-1", "Final", len(players) == 2, 180_000, seats)
    table = Table(host=None, fixture=fixture, countdown=0, **settings)
    table.ask(cmd.Steer(1, table.now + 180_000, seats))
    for player in players if ready is None else ready:
        table.ask(cmd.Asked(player, msg.Ready()))
    return table


def test_a_heat_starts_at_the_deadline_without_those_who_are_not_ready():
    table = booked("wren", "rook", "lark", ready=["wren", "lark"])
    table.wait(179_999)
    assert table.race.phase == "open"
    table.wait(1)
    assert (table.race.phase, list(table.race.racers)) == ("running", [0, 2])


@pytest.mark.parametrize(("player", "code"), [("rook", ErrorCode.REMOVED), ("swan", ErrorCode.NOT_ALLOWED)])
def test_one_who_lost_their_seat_while_away_is_told_so_and_a_stranger_is_not(player, code):
    table = booked("wren", "rook", "lark", ready=["wren", "lark"])
    table.wait(180_000)
    with pytest.raises(Refusal) as refused:
        table.ask(cmd.Join(player))
    assert refused.value.code == code


@pytest.mark.parametrize("set_at", ["before the outage", "after it"])
def test_an_outage_leaves_a_resumed_game_one_full_wait_for_its_players(set_at):
    table = booked("wren", "rook", ready=["wren"])
    seats, began = table.race.fixture.seats, table.now
    table.ask(cmd.Steer(2, None, seats))
    table.now += 3_600_000
    table.ask(cmd.Interrupt(began, table.now))
    table.ask(cmd.Steer(3, (table.now if set_at == "after it" else began) + 180_000, seats))
    table.wait(179_999)
    assert table.race.phase == "open"
    table.wait(1)
    assert table.race.phase == "cancelled"


def test_one_who_is_connected_may_think_for_as_long_as_the_race_lasts():
    table = booked("wren", "rook")
    table.ask(cmd.Arrive((0,)))
    table.wait(179_000)
    table.ask(cmd.Join("rook"))
    table.wait(720_000)
    assert [entrant.status for entrant in table.race.racers.values()] == ["racing", "racing"]
    table.wait(1000)
    assert places_of_those_who_showed(table.race) == {0: 1, 1: 1}


def test_a_game_of_the_first_edition_still_asks_for_a_move():
    table = booked("wren", "rook", edition=1)
    table.ask(cmd.Arrive((0, 1)))
    table.play("rook", [TO_CELL])
    table.wait(180_000)
    assert (table.race.phase, places_of_those_who_showed(table.race)) == ("finished", {1: 1})


def test_one_who_was_ready_but_never_connects_is_a_no_show_long_before_the_time_limit():
    table = booked("wren", "rook")
    table.play("rook", [TO_CELL])
    table.wait(180_000)
    assert (table.race.phase, places_of_those_who_showed(table.race)) == ("finished", {1: 1})


def test_two_who_never_connect_are_both_no_shows_and_not_a_tie():
    for time_limit in (60, 900):
        table = booked("wren", "rook", time_limit=time_limit)
        table.wait(180_000)
        assert (table.race.phase, places_of_those_who_showed(table.race)) == ("finished", {})


def test_one_who_had_no_time_to_move_is_not_a_no_show():
    beaten, left_alone = booked("wren", "rook"), booked("wren", "rook")
    beaten.play("wren", solution())
    left_alone.ask(cmd.Asked("wren", msg.Forfeit()))
    assert places_of_those_who_showed(beaten.race) == {0: 1, 1: 2}
    assert places_of_those_who_showed(left_alone.race) == {0: 2, 1: 1}


def test_an_organiser_who_disqualifies_the_only_finisher_gives_the_others_their_time_back():
    table = booked("wren", "rook", "lark", grace=30)
    table.play("wren", solution())
    table.ask(cmd.Steer(2, None, (None, *table.race.fixture.seats[1:])))
    assert ends_at(table.race) == table.race.starts_at + 900_000


def test_an_older_steer_does_not_undo_a_newer_one():
    table = booked("wren", "rook", ready=[])
    seats = table.race.fixture.seats
    table.ask(cmd.Steer(5, None, seats))
    assert not table.ask(cmd.Steer(4, table.now, seats))
    table.wait(10**8)
    assert table.race.phase == "open"


def test_someone_whom_an_organiser_puts_out_of_a_running_heat_is_disqualified_there():
    table = booked("wren", "rook", "lark")
    table.ask(cmd.Steer(2, table.now, (None, *table.race.fixture.seats[1:])))
    assert (table.race.phase, table.race.racers[0].status) == ("running", "disqualified")


def test_someone_who_withdraws_from_a_running_heat_forfeits_once_and_can_still_be_disqualified():
    table = booked("wren", "rook", "lark")
    seats = (None, *table.race.fixture.seats[1:])
    for version in 2, 3:
        table.wait(1000)
        table.ask(cmd.Steer(version, None, seats, withdrawn=frozenset({0})))
    wren = table.race.racers[0]
    assert (table.race.phase, wren.status, wren.out_at) == ("running", "forfeited", table.now - 1000)
    table.ask(cmd.Steer(4, None, seats))
    assert table.race.racers[0].status == "disqualified"


def test_someone_who_withdraws_after_finishing_a_heat_keeps_their_finish():
    table = booked("wren", "rook", "lark")
    table.play("wren", solution())
    table.ask(cmd.Steer(2, None, (None, *table.race.fixture.seats[1:]), withdrawn=frozenset({0})))
    assert table.race.racers[0].status == "finished"


def test_a_pause_lifts_the_deadline_to_connect_and_a_resume_sets_a_new_one():
    table = booked("wren", "rook")
    seats = table.race.fixture.seats
    table.ask(cmd.Steer(2, None, seats))
    table.wait(300_000)
    table.ask(cmd.Steer(3, table.now + 180_000, seats))
    table.wait(179_999)
    assert table.race.phase == "running"
    table.wait(1)
    assert table.race.phase == "finished"
