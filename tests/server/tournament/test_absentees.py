"""Where those who never showed for a game are placed."""

import pytest

from freecell_protocol import to_server as msg
from freecell_server.features.tournaments.rules import commands as cmd
from tests.server.tournament.hall import Hall, player


def with_an_unclaimed_top_seed(count, form="single"):
    """The unclaimed name is entrant `count`."""
    hall = Hall(count, form, start=False)
    hall.ask(msg.AddEntrants(("Wren",)))
    hall.ask(msg.Reseed((count,)))
    hall.ask(msg.Start())
    return hall


def test_a_walkover_does_not_lift_a_no_show_above_someone_who_played():
    hall = Hall(4)
    hall.ask(msg.Withdraw(), by=player(3))
    hall.win("W1-2", 1)
    hall.only("W2-1", 1)
    assert hall.places == [(1, 1), (2, 2), (3, 0), (3, 3)]


@pytest.mark.parametrize("form", ["single", "double", "round-robin", "swiss", "heats"])
def test_an_unclaimed_name_is_not_champion_by_walkovers(form):
    hall = with_an_unclaimed_top_seed(1, form)
    hall.ask(msg.Withdraw(), by=player(0))
    for match in hall.live:
        hall.only(match)
    assert (hall.t.phase, hall.view.champion) == ("finished", None)


def test_an_unclaimed_name_is_not_champion_by_byes():
    hall = with_an_unclaimed_top_seed(2)
    hall.only("W1-2")
    assert (hall.match("W2-1").how, hall.view.champion) == ("bye", None)


def test_the_title_does_not_pass_to_a_finalist_who_withdrew():
    hall = with_an_unclaimed_top_seed(3)
    hall.ask(msg.Withdraw(), by=player(2))
    hall.win("W1-2", 0)
    hall.ask(msg.Withdraw(), by=player(0))
    assert (hall.view.champion, hall.places) == (None, [(2, 0), (3, 1), (4, 3), (4, 2)])


def test_a_player_who_missed_no_game_can_win_by_a_walkover():
    hall = Hall(2)
    hall.ask(msg.Withdraw(), by=player(0))
    assert hall.view.champion == "P1"


def test_a_game_that_has_begun_counts_before_its_room_reports():
    hall = Hall(3)
    hall.win("W1-2", 1)
    hall.command(cmd.RoomHasBegun(hall.live["W2-1"].race))
    hall.ask(msg.Withdraw(), by=player(0))
    assert hall.places == [(1, 1), (2, 0), (3, 2)]


def test_an_organiser_can_give_the_title_to_an_unclaimed_name():
    hall = with_an_unclaimed_top_seed(1)
    hall.amend("W1-1", 1)
    assert hall.view.champion == "Wren"
