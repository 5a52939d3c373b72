"""A game whose room finishes after its match was decided without it."""

import pytest

from freecell_protocol import to_server as msg
from freecell_server.features.tournaments.rules.commands import Report
from freecell_server.features.tournaments.rules.events import Overruled
from tests.server.tournament.hall import Hall, player


def walked_out(size=2):
    """The top seed's opponent has withdrawn in mid-game, and the room's report is still to come."""
    hall = Hall(size)
    match, game = next(iter(hall.live.items()))
    hall.ask(msg.Withdraw(), by=player(game.players[1]))
    return hall, match, Report(game.race, True, {0: 1, 1: 2}, finished=True)


@pytest.mark.parametrize(("size", "phase"), [(2, "finished"), (4, "running")])
def test_a_game_that_was_walked_out_of_is_listed_once_and_changes_no_result(size, phase):
    hall, match, report = walked_out(size)
    before = hall.view
    hall.wait(50)
    assert hall.command(report)
    assert not hall.command(report)
    shown, after = hall.match(match), hall.view
    assert (shown.races, shown.race, shown.how) == ((report.race,), None, "walkover")
    assert [slot.score for slot in shown.slots] == [1, 0]
    assert (after.phase, after.ended_at, after.standings) == (phase, before.ended_at, before.standings)


@pytest.mark.parametrize("reported_first", [True, False])
def test_correcting_a_walkover_overrules_its_game(reported_first):
    hall, match, report = walked_out()
    if reported_first:
        hall.command(report)
    hall.amend(match, 1)
    hall.command(report)
    rulings = [(event.race, event.places) for event in hall.events if isinstance(event, Overruled)]
    assert rulings == [(report.race, {0: 2, 1: 1})]
    assert hall.match(match).races == (report.race,)


@pytest.mark.parametrize(
    "act", [lambda hall, match: hall.amend(match, 1), lambda hall, _: hall.ask(msg.Cancel())]
)
@pytest.mark.parametrize("finished", [True, False])
def test_a_game_that_an_organiser_calls_off_is_listed_only_if_it_had_finished(act, finished):
    hall = Hall(2)
    [(match, game)] = hall.live.items()
    act(hall, match)
    champion = hall.view.champion
    hall.command(Report(game.race, True, {0: 1, 1: 2}, finished=finished))
    assert (hall.match(match).races, hall.view.champion) == ((game.race,) * finished, champion)
